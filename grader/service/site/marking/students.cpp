#include <fmt/format.h>

#include <ranges>

#include "marking/report/html.hpp"
#include "service/jobs/reports.hpp"
#include "service/site/handlers.hpp"
#include "service/site/marking/work.hpp"
#include "service/term/work/attempts.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

void write_missing(Page& page, const Visit& visit, Pager& pager) {
  visit.database().run(
      visit.assignment->spec ? "SELECT student, '' FROM members LEFT JOIN standings USING "
                               "(assignment, hand_in) WHERE assignment = ? AND status IS NULL"
                             : "SELECT id, name FROM missing WHERE assignment = ?",
      {visit.assignment->scope}, [&](const Row& row) {
        const term::Person* person =
            visit.assignment->spec ? visit.course->person(row.text(0)) : nullptr;
        const std::string name =
            fmt::format("{} ({})", person ? person->label() : row.text(1), row.text(0));
        if (!pager.shows(name)) return;
        page.open("tr");
        page.cell(name).cell("").open("td", {{"class", "number"}});
        page.badge("Not handed in").close().close();
      });
}

void write_attempts(Page& page, const Visit& visit, const term::Unit& unit,
                    const std::string& alias) {
  const Assignment& assignment = *visit.assignment;
  const term::Database::Values key{assignment.scope, unit.id};
  const int64_t counts = visit.database().number(
      "SELECT attempt FROM standings WHERE assignment = ? AND hand_in = ?", key);
  const std::vector<term::Attempt> attempts = term::attempts_of(visit.term, assignment, unit);
  std::vector<std::pair<std::string, std::string>> options;
  page.card("Hand-ins").table({"Receipt", "Received", "State"});
  for (const term::Attempt& attempt : std::views::reverse(attempts)) {
    options.emplace_back(std::to_string(attempt.id), fmt::format("Receipt {}", attempt.id));
    page.open("tr").open("td");
    page.link(fmt::format("/api/submissions/{}/archive", attempt.id), options.back().second)
        .close()
        .open("td");
    page.time(attempt.received).close().open("td");
    page.badge(attempt.id == counts ? "Counts" : "Kept", attempt.id == counts ? "good" : "");
    if (attempt.is_after_publishing) page.badge("After publishing", "open");
    page.close().close();
  }
  page.end_table();
  visit.database().run(
      "SELECT who, attempt, why FROM choices WHERE assignment = ? AND hand_in = ? ORDER BY serial",
      key, [&](const Row& row) {
        page.paragraph(
            fmt::format("{} chose receipt {}: {}", row.text(0), row.number(1), row.text(2)),
            "faint");
      });
  if (attempts.size() > 1) {
    page.form(visit.staff_path("/work/" + alias), "row")
        .select("Count instead", "attempt", options, std::to_string(counts));
    page.input("Why", "why").button("Choose it").close();
  }
  page.close();
}

void write_question_links(Page& page, const Visit& visit, const term::Marked& marked,
                          const std::string& alias) {
  const std::vector<grading::Question> open =
      grading::open_questions(marked.entry(), marked.standing);
  const auto add = [&](const std::string& question, const std::string& label) {
    const bool is_open = std::ranges::count(open, question, [](const grading::Question& each) {
                           return each.target.name();
                         }) > 0;
    page.link(marking_address(visit, question, alias), is_open ? label + " (open)" : label,
              is_open ? "open" : "");
  };
  page.open("nav", {{"aria-label", "Decide a question"}});
  page.paragraph("Choose what to decide, or to decide anew:", "faint");
  for (const result::Part& part : marked.standing.result.parts) {
    page.div("chips of-part");
    add(part.id, "Part " + part.id);
    for (const result::Item& item : part.items) add(part.id + "/" + item.id, item.id);
    page.close();
  }
  page.div("chips");
  if (!marked.entry().doubts.empty()) add("files", "Files");
  add("penalty", "Penalty");
  add("total", "Total");
  page.close().close();
}

}  // namespace

Response students_page(Visit& visit) {
  term::catch_up(visit.term);
  const Credits most =
      Credits::of(visit.term.book(*visit.assignment).run_without_class().heading.max_score);
  const bool is_hiding = hides_names(visit);
  Page page = Page::for_staff(visit, "/students");
  page.open("section", {{"class", "card"}});
  Pager pager(page, visit);
  page.table({"Student", "Lateness", "#Mark"});
  if (visit.query("only") != "missing") {
    visit.database().run(
        fmt::format("SELECT alias, hand_in, name, status, score, late_days, late_seconds FROM "
                    "standings WHERE assignment = ? ORDER BY {}",
                    is_hiding ? "alias" : "hand_in"),
        {visit.assignment->scope}, [&](const Row& row) {
          if (!pager.shows(is_hiding ? row.text(0) : row.text(1) + " " + row.text(2))) return;
          std::vector<std::string> lateness;
          if (row.number(5) > 0) lateness.push_back(counted(row.number(5), "late day"));
          if (row.number(6) > 0) lateness.push_back(gradebook::span_text(row.number(6)) + " late");
          page.open("tr").open("td");
          page.link(visit.staff_path("/work/" + row.text(0)),
                    shown_name(visit, row.text(0), row.text(1), row.text(2)))
              .close();
          page.cell(join(lateness, ", then ")).open("td", {{"class", "number"}});
          write_status(page, row.text(3), row.number_or_null(4), most);
          page.close().close();
        });
  }
  write_missing(page, visit, pager);
  page.end_table();
  pager.finish();
  return page.reply();
}

Response work_page(Visit& visit) {
  const std::string& alias = visit.argument;
  term::Marked marked(visit.term, *visit.assignment, unit_behind(visit, alias));
  const result::Student& student = marked.standing.student;
  result::Result result = marked.standing.result;
  if (hides_names(visit) || visit.assignment->spec) jobs::drop_commands(result);
  Page page = Page::for_staff(visit, "/students");
  page.card(shown_name(visit, alias, student.id, student.name));
  page.paragraph(student.score
                     ? out_of(Credits::of(*student.score), Credits::of(result.max_score()))
                     : "Not final",
                 "mark");
  if (!student.lateness.empty())
    page.paragraph(student.lateness + (student.penalty > 0
                                           ? fmt::format(" The penalty is {:g}.", student.penalty)
                                           : ""));
  write_question_links(page, visit, marked, alias);
  page.close();
  if (const auto unit = visit.assignment->units.find(student.id);
      unit != visit.assignment->units.end())
    write_attempts(page, visit, unit->second, alias);
  write_files(page, visit, marked, alias, "", "", visit.staff_path("/work/" + alias));
  write_history(page, visit, marked.book.overrides_of(student.id), "");
  report::write_parts(page.card("Result").div("report"), result.parts);
  return page.reply();
}

Response choose_hand_in(Visit& visit) {
  const auto unit = visit.assignment->units.find(unit_behind(visit, visit.argument));
  if (unit == visit.assignment->units.end()) throw not_found();
  term::choose_attempt(visit.term, *visit.assignment, unit->second,
                       number_in(visit.field("attempt")), visit.person->id, visit.field("why"));
  return visit.go_to(visit.staff_path("/work/" + visit.argument), "That hand-in counts now.");
}

}  // namespace warpmark::site
