#include "service/site/marking/work.hpp"

#include <fmt/format.h>

#include <ranges>

#include "support/text.hpp"

namespace warpmark::site {
namespace {

constexpr int64_t kRowsOnAPage = 100;

}  // namespace

std::string unit_behind(const Visit& visit, const std::string& alias) {
  std::string unit =
      visit.database().text("SELECT hand_in FROM standings WHERE assignment = ? AND alias = ?",
                            {visit.assignment->scope, alias});
  if (unit.empty())
    throw Refusal(404,
                  "This hand-in is no longer in the class. Its team may have changed, or its "
                  "student been dropped.");
  term::settle(visit.term, visit.assignment->name, unit);
  return unit;
}

bool hides_names(const Visit& visit) {
  return !visit.term.setting("hides names " + visit.person->id).empty();
}

std::string shown_name(const Visit& visit, const std::string& alias, const std::string& id,
                       const std::string& name) {
  if (hides_names(visit)) return "Work " + alias.substr(0, 6);
  const auto unit = visit.assignment->units.find(id);
  const std::string plain = unit == visit.assignment->units.end() ? id : unit->second.plain_id();
  return name.empty() || name == plain ? plain : fmt::format("{} ({})", name, plain);
}

std::string marking_address(const Visit& visit, const std::string& question,
                            const std::string& alias) {
  http::Fields query{{"question", question}};
  if (!alias.empty()) query.emplace("work", alias);
  return http::with_query(visit.staff_path("/mark"), query);
}

std::string title_of_question(const Visit& visit, const result::ClassResult& heading,
                              const std::string& question) {
  const auto part =
      std::ranges::find(heading.parts, question, &result::ClassResult::PartHeading::id);
  if (part != heading.parts.end()) return fmt::format("Part {}: {}", part->id, part->title);
  if (!contains(question, "/"))
    return question == "penalty" ? "Late penalty"
           : question == "files" ? "Which files count"
                                 : "The total";
  const auto& spec = visit.assignment->spec;
  const std::string title =
      spec && spec->notes.contains(question) ? spec->notes.at(question).title : "";
  const size_t slash = question.find('/');
  return fmt::format("Part {}, {}{}{}", question.substr(0, slash), question.substr(slash + 1),
                     title.empty() ? "" : ": ", title);
}

/// Doubts about the files come first, since the other decisions may depend on them.
std::vector<std::string> in_spec_order(const result::ClassResult& heading,
                                       std::vector<std::string> questions) {
  std::ranges::sort(questions, {}, [&](const std::string& question) {
    const auto part = std::ranges::find(heading.parts, question.substr(0, question.find('/')),
                                        &result::ClassResult::PartHeading::id);
    return std::tuple(question != "files", part - heading.parts.begin(), !contains(question, "/"),
                      question);
  });
  return questions;
}

void write_history(Page& page, const Visit& visit, const std::vector<gradebook::Override>& log,
                   const std::string& question) {
  const auto is_listed = [&](const gradebook::Override& made) {
    return question.empty() || made.target.name() == question;
  };
  if (std::ranges::none_of(log, is_listed)) return;
  page.card("Decisions").open("ol", {{"class", "history"}});
  for (const gradebook::Override& made : std::views::reverse(log)) {
    if (!is_listed(made)) continue;
    const std::string what = !made.credits ? "taken back"
                             : made.target.kind == gradebook::Target::Files
                                 ? "accepted"
                                 : out_of(*made.credits, made.out_of);
    const term::Person* marker = visit.course->person(made.who);
    page.open("li")
        .leaf("b", {}, question.empty() ? made.target.name() + ": " + what : what)
        .open("span", {{"class", "faint"}});
    page.text(fmt::format("by {}, ", marker ? marker->label() : made.who));
    if (const auto when = gradebook::WrittenTime::parse(made.when))
      page.time(gradebook::Zone().instant_of(*when));
    page.close();
    page.paragraph(made.why).close();
  }
  page.close().close();
}

void write_status(Page& page, const std::string& status, std::optional<int64_t> score,
                  Credits most) {
  if (score) {
    page.text(out_of(Credits{*score}, most));
  } else {
    page.badge(status == "waiting"   ? "Being marked"
               : status == "not-run" ? "Not run"
                                     : "For review",
               status == "not-run" ? "bad" : "open");
  }
}

Pager::Pager(Page& page, const Visit& visit)
    : page_(page),
      visit_(visit),
      wanted_(lower(trim(visit.query("find")))),
      first_(number_in(visit.query("from"))) {
  page.open("form", {{"role", "search"}, {"class", "row"}});
  if (!visit.query("only").empty()) page.hidden("only", visit.query("only"));
  page.input("Find a name or an id", "find", printable(visit.query("find")), "", "search")
      .button("Find")
      .close();
}

bool Pager::shows(const std::string& text) {
  if (!wanted_.empty() && !contains(lower(text), wanted_)) return false;
  ++count_;
  return count_ > first_ && count_ <= first_ + kRowsOnAPage;
}

void Pager::finish() {
  const auto go = [&](int64_t from, const char* label) {
    page_.link(http::with_query(visit_.request->path, {{"find", wanted_},
                                                       {"only", visit_.query("only")},
                                                       {"from", std::to_string(from)}}),
               label, "button");
  };
  page_.div("actions");
  if (first_ > 0) go(std::max<int64_t>(first_ - kRowsOnAPage, 0), "Earlier rows");
  if (count_ > first_ + kRowsOnAPage) go(first_ + kRowsOnAPage, "Further rows");
  page_.leaf("span", {{"class", "faint"}}, counted(count_, "row")).close();
}

}  // namespace warpmark::site
