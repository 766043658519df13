#include <fmt/format.h>

#include "service/site/handlers.hpp"
#include "service/site/marking/turns.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

constexpr int64_t kRecentDecisions = 10;

/// This expression gives Target::name() for a row of `overrides`.
constexpr const char* kQuestionOfOverride =
    "CASE kind WHEN 0 THEN part || '/' || item WHEN 1 THEN part WHEN 2 THEN 'total' WHEN 3 THEN "
    "'penalty' ELSE 'files' END";

struct Tally {
  int64_t open = 0;
  int64_t groups = 0;
  int64_t regrades = 0;
  int64_t decided = 0;
  std::map<std::string, int64_t> by_marker;
};

std::map<std::string, Tally> tallies_of(const Visit& visit) {
  std::map<std::string, Tally> tallies;
  const term::Database::Values key{visit.assignment->scope};
  visit.database().run(
      "SELECT question, count(*), count(DISTINCT likeness), sum(is_regrade) FROM matters WHERE "
      "assignment = ? GROUP BY question",
      key, [&](const Row& row) {
        tallies[row.text(0)] = {row.number(1), row.number(2), row.number(3)};
      });
  visit.database().run(
      fmt::format(
          "SELECT question, who, count(*) FROM (SELECT {} AS question, who, credits, max(serial) "
          "FROM overrides WHERE assignment = ? "
          "GROUP BY hand_in, kind, part, item) WHERE credits IS NOT NULL GROUP BY question, who",
          kQuestionOfOverride),
      key, [&](const Row& row) {
        Tally& tally = tallies[row.text(0)];
        tally.decided += tally.by_marker[row.text(1)] = row.number(2);
      });
  return tallies;
}

void write_sharing(Page& page, const Visit& visit, const std::string& question) {
  const std::vector<std::string> markers = markers_of(visit, question);
  page.open("details").leaf("summary", {}, markers.empty() ? "Anyone" : join(markers, ", "));
  page.form(visit.staff_path("/questions")).hidden("question", question);
  for (const auto& [id, person] : visit.course->people) {
    if (person.is_staff())
      page.checkbox(person.label(), "marker", id, std::ranges::count(markers, id) > 0);
  }
  page.button("Share out", "", "share").close().close();
}

void write_question(Page& page, const Visit& visit, const std::string& question,
                    const std::string& title, const Tally& tally) {
  page.open("tr").open("td");
  tally.open > 0 ? page.link(marking_address(visit, question), title) : page.text(title);
  if (tally.regrades > 0) page.badge(counted(tally.regrades, "regrade"), "open");
  page.close();
  page.number(tally.groups < tally.open
                  ? fmt::format("{} in {}", tally.open, counted(tally.groups, "group"))
                  : std::to_string(tally.open))
      .open("td");
  page.leaf("progress",
            {{"value", std::to_string(tally.decided)},
             {"max", std::to_string(tally.decided + tally.open)},
             {"aria-label", "Decided of " + title}},
            "");
  std::vector<std::string> shares;
  for (const auto& [who, count] : tally.by_marker)
    shares.push_back(fmt::format("{}: {}", who, count));
  page.leaf("small", {}, join(shares, ", ")).close().open("td");
  write_sharing(page, visit, question);
  page.close().close();
}

void write_recent(Page& page, const Visit& visit, const result::ClassResult& heading) {
  bool has_any = false;
  visit.database().run(
      fmt::format("SELECT {}, alias, hand_in, name, credits, out_of FROM overrides JOIN standings "
                  "USING (assignment, hand_in) "
                  "WHERE assignment = ? AND who = ? ORDER BY serial DESC LIMIT ?",
                  kQuestionOfOverride),
      {visit.assignment->scope, visit.person->id, kRecentDecisions}, [&](const Row& row) {
        if (!std::exchange(has_any, true))
          page.card("Your latest decisions").table({"Question", "Work", "#Credits"});
        page.open("tr").open("td");
        page.link(marking_address(visit, row.text(0), row.text(1)),
                  title_of_question(visit, heading, row.text(0)))
            .close();
        page.cell(shown_name(visit, row.text(1), row.text(2), row.text(3)));
        page.number(row.number_or_null(4) ? out_of(Credits{row.number(4)}, Credits{row.number(5)})
                                          : "taken back")
            .close();
      });
  if (has_any) page.end_table().close();
}

}  // namespace

Response questions_page(Visit& visit) {
  term::catch_up(visit.term);
  const result::ClassResult heading =
      visit.term.book(*visit.assignment).run_without_class().heading;
  const std::map<std::string, Tally> tallies = tallies_of(visit);
  std::vector<std::string> questions;
  int64_t open = 0;
  for (const auto& [question, tally] : tallies) {
    questions.push_back(question);
    open += tally.open;
  }
  Page page = Page::for_staff(visit, "/questions");
  page.div("actions");
  if (open > 0)
    page.open(
            "a",
            {{"href", marking_address(visit, "")}, {"class", "button primary"}, {"data-key", "n"}})
        .text("Start marking")
        .leaf("kbd", {}, "n")
        .close();
  page.action(visit.staff_path("/questions"), hides_names(visit) ? "Show names" : "Hide names",
              {{"do", hides_names(visit) ? "show" : "hide"}})
      .close();
  if (open == 0) page.notice("Nothing is waiting for a marker.", "good");
  if (!questions.empty()) {
    page.card("Questions").table({"Question", "#Open", "Decided", "Markers"});
    for (const std::string& question : in_spec_order(heading, questions))
      write_question(page, visit, question, title_of_question(visit, heading, question),
                     tallies.at(question));
    page.end_table().close();
  }
  write_recent(page, visit, heading);
  return page.reply();
}

Response change_questions(Visit& visit) {
  if (visit.form["do"] != "share") {
    visit.term.set("hides names " + visit.person->id, visit.form["do"] == "hide" ? "true" : "");
    return visit.go_to(visit.staff_path("/questions"));
  }
  const std::string question = visit.field("question");
  visit.database().transaction([&] {
    visit.database().run("DELETE FROM shares WHERE assignment = ? AND question = ?",
                         {visit.assignment->scope, question});
    for (const std::string& marker : visit.form.all("marker"))
      visit.database().run("REPLACE INTO shares VALUES (?, ?, ?)",
                           {visit.assignment->scope, question, marker});
  });
  return visit.go_to(visit.staff_path("/questions"),
                     "Each of these markers is given their own share first.");
}

}  // namespace warpmark::site
