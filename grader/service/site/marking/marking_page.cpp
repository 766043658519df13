#include <fmt/format.h>

#include "marking/report/svg.hpp"
#include "marking/report/web_page.hpp"
#include "service/site/handlers.hpp"
#include "service/site/marking/turns.hpp"
#include "submission/file_kind.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

using gradebook::Target;

constexpr size_t kMostNamesOfAGroup = 30;

/// A MarkingPage shows one answer with its evidence, beside the form that decides it.
class MarkingPage {
 public:
  MarkingPage(const Visit& visit, const std::string& question, std::string alias)
      : visit_(visit),
        alias_(std::move(alias)),
        marked_(visit.term, *visit.assignment, unit_behind(visit, alias_)),
        raw_(marked_.course.raw_result_of(marked_.entry())),
        target_(gradebook::target_named(question, raw_)),
        question_(target_.name()),
        decision_(term::decision_on(marked_, target_)),
        page_(Page::for_staff(visit, "/questions", Page::Wide)) {
    for (const grading::Question& each :
         grading::open_questions(marked_.entry(), marked_.standing)) {
      if (each.target == target_) open_ = each.cases.front();
    }
    const auto part = std::ranges::find(raw_.parts, target_.part, &result::Part::id);
    if (target_.kind <= Target::Part && part != raw_.parts.end()) part_ = &*part;
    visit.database().run(
        "SELECT likeness, count(*) FROM matters INDEXED BY matters_by_likeness WHERE assignment = "
        "?1 AND question = ?2 AND likeness = "
        "(SELECT likeness FROM matters WHERE assignment = ?1 AND question = ?2 AND hand_in = ?3)",
        {visit.assignment->scope, question_, marked_.entry().id}, [&](const Row& row) {
          group_ = {row.text(0), row.number(1)};
        });
  }

  Response reply() {
    write_heading();
    page_.div("beside marking").open("div");
    write_answer();
    write_files(page_, visit_, marked_, alias_, target_.part, file_to_show(),
                marking_address(visit_, question_, alias_));
    page_.close().open("div", {{"class", "deciding"}});
    write_form();
    write_history(page_, visit_, marked_.book.overrides_of(marked_.entry().id), question_);
    write_rubric();
    return page_.reply();
  }

 private:
  std::vector<std::pair<const result::Finding*, result::Status>> findings() const {
    std::vector<std::pair<const result::Finding*, result::Status>> all;
    if (!part_) return all;
    for (const auto& [list, status] : {std::pair(&part_->reviews, result::Status::Review),
                                       {&part_->not_run, result::Status::NotRun},
                                       {&part_->findings, result::Status::Failed}}) {
      for (const result::Finding& finding : *list) {
        if (target_.kind == Target::Part || std::ranges::count(finding.items, target_.item) > 0)
          all.emplace_back(&finding, status);
      }
    }
    return all;
  }

  std::string file_to_show() const {
    for (const auto& [finding, status] : findings()) {
      if (!finding->file.empty() &&
          (target_.kind == Target::Part || !submission::has_extension(finding->file, ".yaml|.yml")))
        return finding->file;
    }
    for (const fs::path& file : target_.kind == Target::Part ? regular_files(marked_.entry().folder)
                                                             : std::vector<fs::path>()) {
      if (plan::is_source(file)) return file;
    }
    return "";
  }

  void write_heading() {
    const int64_t open = visit_.database().number(
        "SELECT count(*) FROM matters WHERE assignment = ? AND question = ?",
        {visit_.assignment->scope, question_});
    page_.div("title").leaf("h2", {},
                            title_of_question(visit_, marked_.course.run().heading, question_));
    page_.badge(fmt::format("{} open", open), open > 0 ? "open" : "good");
    for (const auto& [direction, key, label] :
         {std::tuple("before", "p", "Previous"), {"after", "n", "Next open"}}) {
      page_.open("a", {{"href", http::with_query(marking_address(visit_, question_),
                                                 {{direction, open_ ? group_.cursor() : ""}})},
                       {"class", "button"},
                       {"data-key", key}});
      page_.text(label).leaf("kbd", {}, key).close();
    }
    page_.close();
    if (!open_) return;
    const std::string claim = claim_on(visit_, question_, group_);
    if (const auto claims = visit_.site.claims_beside(visit_.person->id); claims.contains(claim))
      page_.notice(fmt::format("{} has this answer on their screen too.", claims.at(claim)),
                   "open");
    visit_.site.claim(visit_.person->id, claim);
  }

  void write_answer() {
    page_.open("section", {{"class", "card"}}).open("h3");
    page_
        .link(visit_.staff_path("/work/" + alias_),
              shown_name(visit_, alias_, marked_.entry().id, marked_.entry().name))
        .close();
    if (open_ && (open_->is_regrade || !part_ || decision_)) page_.notice(open_->matter, "open");
    if (!open_ && !part_) page_.paragraph(marked_.standing.student.lateness);
    if (target_.kind == Target::Item) {
      const result::Item& item = *std::ranges::find(part_->items, target_.item, &result::Item::id);
      const std::string given = open_ && !open_->answer.empty()
                                    ? open_->answer
                                    : std::string(trim(item.remark + "\n" + item.why));
      if (!given.empty()) page_.leaf("blockquote", {{"class", "given"}}, given);
      if (is_decided(item.status))
        page_.paragraph(
            "The checks give " + out_of(Credits::of(item.score), Credits::of(item.max_score)),
            "faint");
    } else if (part_) {
      const std::string certain = Credits::of(part_->score()).text();
      page_.paragraph(part_->pending() > 0
                          ? fmt::format("The checks give {} for certain, and leave {} undecided.",
                                        certain, Credits::of(part_->pending()).text())
                          : fmt::format("The checks give {}.", certain),
                      "faint");
    }
    const auto& spec = visit_.assignment->spec;
    if (spec && spec->notes.contains(question_) && !spec->notes.at(question_).hint.empty())
      page_.open("p").leaf("b", {}, "From the key:").text(spec->notes.at(question_).hint).close();
    page_.div("report");
    for (const auto& [found, status] : findings()) {
      if (found->code == "for-a-marker") continue;
      result::Finding finding = *found;
      // The commands hold the folder's path, which may hold the student's name.
      if (hides_names(visit_) || spec) finding.reproduce = finding.run = "";
      report::write_finding(page_, finding, status);
    }
    if (part_) write_figures();
    page_.close().close();
  }

  void write_figures() {
    if (target_.kind == Target::Part) report::write_notes(page_, part_->notes);
    page_.div("figures");
    if (target_.kind == Target::Part && !part_->timeline.spans.empty())
      page_.open("figure").trusted(report::to_svg(part_->timeline)).close();
    for (const result::Chart& chart : part_->charts)
      page_.open("figure")
          .trusted(report::to_svg(chart))
          .leaf("figcaption", {}, "The student's data, over the machine's limits")
          .close();
    page_.close();
  }

  void write_credits(Credits most) {
    const term::Recipe recipe = decision_ ? term::Recipe::of(*decision_) : term::Recipe();
    const Credits attainable =
        target_.kind == Target::Part && open_ && !open_->is_regrade && !decision_
            ? Credits::of(part_->score() + part_->pending())
            : most;
    page_.hidden("attainable", attainable.text()).hidden("most", most.text());
    int key = 0;
    for (const term::Rubric& rubric :
         term::rubrics_of(visit_.term, *visit_.assignment, question_)) {
      const std::string digit = ++key <= 9 ? std::to_string(key) : "";
      page_.open("label", {{"class", "tick rubric"}});
      page_.empty("input",
                  {{"type", "checkbox"},
                   {"name", "rubric"},
                   {"value", std::to_string(rubric.id)},
                   {"data-key", digit},
                   {"data-credits", rubric.credits.text()},
                   {std::ranges::count(recipe.rubrics, rubric.id) > 0 ? "checked" : nullptr, ""}});
      page_.leaf("span", {}, rubric.text)
          .leaf("b", {},
                (rubric.credits < Credits() ? "+" : "−") +
                    Credits{std::abs(rubric.credits.millionths)}.text());
      if (!digit.empty()) page_.leaf("kbd", {}, digit);
      page_.close();
    }
    const bool is_penalty = target_.kind == Target::Penalty;
    page_.div("row").input(is_penalty ? "Penalty"
                           : key > 0  ? "Start from"
                                      : "Credits",
                           "credits", decision_ ? recipe.start.text() : "");
    page_
        .open("button", {{"type", "button"},
                         {"data-key", "f"},
                         {"data-sets", is_penalty ? "0" : attainable.text()}})
        .text(is_penalty ? "None" : "Full")
        .leaf("kbd", {}, "f")
        .close();
    if (!is_penalty)
      page_.open("button", {{"type", "button"}, {"data-key", "0"}, {"data-sets", "0"}})
          .text("Zero")
          .leaf("kbd", {}, "0")
          .close();
    page_.leaf("output", {{"id", "total"}, {"class", "mark"}}, "").close();
  }

  void write_form() {
    page_.card("Your decision").form(visit_.staff_path("/mark"), "decision");
    page_.hidden("question", question_)
        .hidden("work", alias_)
        .hidden("version", grading::version_of(marked_.entry()));
    page_.hidden("replaces", decision_ ? std::to_string(decision_->serial) : "")
        .hidden("cursor", open_ ? group_.cursor() : "")
        .hidden("likeness", group_.likeness);
    if (target_.kind == Target::Files) {
      page_.hidden("credits", "accept");
    } else {
      write_credits(*most_of(target_, raw_));
    }
    const bool is_regrade = open_ && open_->is_regrade;
    page_.text_area(is_regrade ? "Your answer to the student" : "Comment for the student",
                    "comment", decision_ && !is_regrade ? term::Recipe::of(*decision_).comment : "",
                    2);
    page_.div("actions").open("button", {{"class", "primary"},
                                         {"name", "do"},
                                         {"value", group_.size > 1 ? "group" : "one"},
                                         {"data-key", "Enter"}});
    page_
        .text(group_.size > 1                 ? fmt::format("Save for all {} alike", group_.size)
              : target_.kind == Target::Files ? "Accept the files"
                                              : "Save")
        .leaf("kbd", {}, "↵")
        .close();
    if (group_.size > 1) page_.button("Only this one", "", "one");
    if (is_regrade) page_.button("Answer, and keep the mark", "", "keep");
    if (decision_) page_.button("Take the decision back", "", "withdraw");
    page_.close();
    page_
        .paragraph("Press c for the credits and m for the comment. Ctrl+Enter saves from there.",
                   "faint hint")
        .close();
    if (group_.size > 1) write_group();
    page_.close();
  }

  void write_group() {
    page_.open("details")
        .leaf("summary", {},
              fmt::format(
                  "{} have {}", group_.size,
                  target_.kind == Target::Item ? "the same answer" : "the same cause for review"))
        .open("ul");
    visit_.database().run(
        "SELECT alias, hand_in, name FROM matters INDEXED BY matters_by_likeness JOIN standings "
        "USING (assignment, hand_in) "
        "WHERE assignment = ? AND question = ? AND likeness = ? LIMIT ?",
        {visit_.assignment->scope, question_, group_.likeness, int64_t{kMostNamesOfAGroup}},
        [&](const Row& row) {
          page_.open("li");
          page_
              .link(marking_address(visit_, question_, row.text(0)),
                    shown_name(visit_, row.text(0), row.text(1), row.text(2)))
              .close();
        });
    page_.close().close();
  }

  void write_rubric() {
    if (target_.kind > Target::Total) return;
    const auto write_row = [&](const term::Rubric& rubric) {
      page_.form(visit_.staff_path("/rubric"), "row rubric-row")
          .hidden("question", question_)
          .hidden("work", alias_)
          .hidden("id", std::to_string(rubric.id));
      page_.input(rubric.id == 0 ? "New comment" : "Comment", "text", rubric.text)
          .input("Takes off", "credits",
                 rubric.id == 0 ? "" : replace_all(rubric.credits.text(), "-", "+"));
      page_.button(rubric.id == 0 ? "Add" : "Change");
      if (rubric.id != 0) page_.button("Remove", "quiet", "remove");
      page_.close();
    };
    const std::vector<term::Rubric> rubrics =
        term::rubrics_of(visit_.term, *visit_.assignment, question_);
    page_.card("Rubric");
    write_row({});
    if (!rubrics.empty()) {
      page_.open("details").leaf("summary", {}, "Change a comment, and every mark that uses it");
      std::ranges::for_each(rubrics, write_row);
      page_.close();
    }
    page_.close();
  }

  const Visit& visit_;
  const std::string alias_;
  term::Marked marked_;
  const result::Result raw_;
  const Target target_;
  const std::string question_;
  const std::optional<gradebook::Override> decision_;
  Page page_;
  std::optional<grading::Question::Case> open_;
  const result::Part* part_ = nullptr;
  Group group_;
};

}  // namespace

Response marking_page(Visit& visit) {
  if (!visit.query("work").empty())
    return MarkingPage(visit, visit.query("question"), visit.query("work")).reply();
  const bool goes_back = visit.request->query.contains("before");
  return http::redirect_to(next_address(visit, visit.query("question"),
                                        visit.query(goes_back ? "before" : "after"), goes_back));
}

}  // namespace warpmark::site
