#include <fmt/format.h>

#include <ranges>

#include "service/jobs/reports.hpp"
#include "service/site/api/hand_ins.hpp"
#include "service/site/handlers.hpp"
#include "service/site/page.hpp"
#include "service/term/marks/deadlines.hpp"
#include "service/term/marks/standings.hpp"
#include "service/term/work/answer_form.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

std::string name_of_person(const Visit& visit, const std::string& id) {
  const term::Person* person = visit.course->person(id);
  return person ? person->label() : id;
}

void write_terms(Page& page, const Visit& visit, const term::Unit& unit) {
  const Assignment& assignment = *visit.assignment;
  if (const auto due = term::outlook_of(visit.term, *visit.course, assignment, unit).due) {
    page.open("p").text("Due ");
    page.time(*due).close();
  }
  if (const std::string cost = cost_of_lateness(visit, assignment, unit); !cost.empty())
    page.notice(cost, "bad");
  constexpr std::array kRules{"You can hand in more than once. The last one counts.",
                              "Only the first hand-in counts.",
                              "You can hand in more than once. The best one counts."};
  page.paragraph(fmt::format(
      "{}{}",
      unit.members.size() > 1
          ? fmt::format("You hand in your own files for the whole team: {}. ", unit.name)
          : "",
      kRules.at(assignment.counts)));
}

void write_receipts(Page& page, const Visit& visit, const term::Unit& unit) {
  const Assignment& assignment = *visit.assignment;
  const std::vector<term::Attempt> attempts = term::attempts_of(visit.term, assignment, unit);
  if (attempts.empty()) return;
  // Which hand-in is the best would tell something of the marks.
  const int64_t counted =
      assignment.counts == Assignment::Best
          ? 0
          : visit.database().number(
                "SELECT attempt FROM standings WHERE assignment = ? AND hand_in = ?",
                {assignment.scope, unit.id});
  page.card("Your hand-ins").table({"Receipt", "Received", "By", "State"});
  for (const term::Attempt& attempt : std::views::reverse(attempts)) {
    page.open("tr").open("td");
    page.link(visit.student_path(fmt::format("/receipts/{}", attempt.id)),
              fmt::format("Receipt {}", attempt.id))
        .close()
        .open("td");
    page.time(attempt.received).close();
    page.cell(name_of_person(visit, attempt.student)).open("td");
    page.badge(attempt.id == counted ? "Counts" : "Kept", attempt.id == counted ? "good" : "")
        .close()
        .close();
  }
  page.end_table().close();
}

}  // namespace

Response hand_in_page(Visit& visit) {
  term::catch_up_with(visit.term, *visit.person);
  const Assignment& assignment = *visit.assignment;
  const term::Unit* unit = assignment.unit_of(visit.person->id);
  const term::Files files = term::Workspace(visit.term, assignment, *visit.person).contents();
  const std::vector<std::string> missing = term::what_is_missing(
      assignment, files,
      term::material_for(visit.term, assignment, *visit.person, "student_template"));
  Page page = Page::for_student(visit, "/hand-in");
  page.card("Hand in your work");
  if (unit) write_terms(page, visit, *unit);
  if (missing.empty()) {
    page.notice("Nothing seems to be missing.", "good");
  } else {
    page.div("notice open").paragraph("You can hand in now, but this is missing:").open("ul");
    for (const std::string& sentence : missing) page.leaf("li", {}, sentence);
    page.close().close();
  }
  std::vector<std::string> names;
  for (const auto& [name, content] : files) names.push_back(name);
  page.paragraph(fmt::format("{}: {}", counted(names.size(), "file"), join(names, ", ")), "faint");
  if (unit) {
    page.form(visit.student_path("/hand-in"), "hand-in").button("Hand in", "primary").close();
  } else {
    page.paragraph("A student has the button for handing in here.", "faint");
  }
  page.close();
  if (unit) write_receipts(page, visit, *unit);
  return page.reply();
}

Response hand_in_workspace(Visit& visit) {
  const std::string archive = term::Workspace(visit.term, *visit.assignment, *visit.person).zip();
  const term::Attempt attempt =
      term::hand_in(visit.term, *visit.assignment, *visit.person, archive, visit.request->arrived);
  return visit.go_to(visit.student_path(fmt::format("/receipts/{}", attempt.id)),
                     "Your work is handed in.");
}

Response receipt_page(Visit& visit) {
  const term::Attempt attempt = visible_attempt(visit, number_in(visit.argument));
  const std::string state = state_of(visit, attempt);
  Page page = Page::for_student(visit, "/hand-in");
  page.card(fmt::format("Receipt {}", attempt.id))
      .open("dl", {{"class", "facts"}})
      .leaf("dt", {}, "Received")
      .open("dd");
  page.time(attempt.received)
      .close()
      .leaf("dt", {}, "By")
      .leaf("dd", {}, name_of_person(visit, attempt.student));
  page.leaf("dt", {}, "SHA-256")
      .open("dd")
      .leaf("code", {{"id", "sha256"}}, attempt.sha256)
      .close()
      .close();
  page.div("actions").link(fmt::format("/api/submissions/{}/archive", attempt.id), "Download it",
                           "button");
  page.link(visit.student_path(fmt::format("/code?restore={}", attempt.id)),
            "Copy it into my files", "button")
      .close()
      .close();
  page.card("Self-check");
  if (state != "done") {
    page.leaf(
        "p",
        {{"data-reloads-after", fmt::format("/api/submissions/{}", attempt.id)},
         {"class", "faint"}},
        "Your hand-in is safe, and you can close this page. Its self-check will appear here.");
  } else if (std::optional<result::Result> result = self_check_of(visit, attempt)) {
    jobs::write_self_check(page.div("report"), std::move(*result));
  } else {
    page.paragraph(
        "The server could not check this hand-in. That costs you nothing, and the staff can see "
        "it.");
  }
  return page.reply();
}

}  // namespace warpmark::site
