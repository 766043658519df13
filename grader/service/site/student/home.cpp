#include <fmt/format.h>

#include "service/site/handlers.hpp"
#include "service/site/page.hpp"
#include "service/term/marks/deadlines.hpp"
#include "service/term/marks/standings.hpp"
#include "service/term/marks/totals.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

using term::Cell;

Credits published_most(const Visit& visit, const Assignment& assignment) {
  return {visit.database().number("SELECT most FROM published WHERE assignment = ? AND student = ?",
                                  {assignment.scope, visit.person->id})};
}

void write_state(Page& page, const Visit& visit, const Assignment& assignment, const Cell& cell,
                 bool is_overdue) {
  const bool has_handed_in =
      !term::attempts_of(visit.term, assignment, *assignment.unit_of(visit.person->id)).empty();
  const bool has_begun = visit.database().number(
                             "SELECT 1 FROM drafts WHERE assignment = ? AND person = ? AND writer "
                             "!= 'template' LIMIT 1",
                             {assignment.scope, visit.person->id}) != 0;
  if (cell.state == Cell::Decided) {
    page.badge("Marked: " + out_of(cell.score, published_most(visit, assignment)), "good");
  } else if (has_handed_in) {
    page.badge("Handed in", "good");
  } else {
    page.badge(is_overdue  ? "Not handed in"
               : has_begun ? "Begun, not handed in"
                           : "Not begun",
               is_overdue  ? "bad"
               : has_begun ? "open"
                           : "");
  }
}

void write_assignment(Page& page, const Visit& visit, const Assignment& assignment,
                      const Cell& cell) {
  page.open("li", {{"class", "card"}}).open("div").open("h2");
  if (!assignment.is_open(term::now())) {
    page.text(assignment.title).close().open("p", {{"class", "faint"}}).text("Opens ");
    page.time(*assignment.opens).close().close().close();
    return;
  }
  const term::Unit& unit = *assignment.unit_of(visit.person->id);
  const term::Outlook outlook = term::outlook_of(visit.term, *visit.course, assignment, unit);
  page.link("/a/" + assignment.name + (cell.state == Cell::Decided ? "/marks" : ""),
            assignment.title)
      .close()
      .open("p", {{"class", "faint"}});
  page.text(outlook.due ? "Due " : "No deadline");
  if (outlook.due)
    page.time(*outlook.due)
        .text(outlook.due != assignment.policy->due ? " · with your extension" : "");
  if (const int64_t days = visit.database().number(
          "SELECT late_days FROM standings WHERE assignment = ? AND hand_in = ?",
          {assignment.scope, unit.id}))
    page.text(fmt::format(" · {} used", counted(days, "late day")));
  if (unit.members.size() > 1) page.text(" · as a team: " + unit.name);
  page.close().close();
  write_state(page, visit, assignment, cell, outlook.due && *outlook.due < term::now());
  page.close();
}

void write_total(Page& page, const Visit& visit, std::vector<Cell> cells) {
  if (std::ranges::count(cells, Cell::Decided, &Cell::state) == 0) return;
  const term::Course& course = *visit.course;
  const std::optional<Credits> total = term::total_of(course, cells);
  page.card("Your total so far").table({"Assignment", "#Mark", "#Weight", "#Counts as"});
  for (size_t i = 0; i < cells.size(); ++i) {
    const Assignment& assignment = course.assignments[i];
    const Cell& cell = cells[i];
    if (cell.state == Cell::NotYet) continue;
    page.open("tr");
    page.cell(assignment.title);
    page.number(cell.state == Cell::Decided ? out_of(cell.score, published_most(visit, assignment))
                : cell.state == Cell::Missing ? "not handed in"
                                              : "not final");
    page.number(fmt::format("{:g}", assignment.weight));
    page.number(cell.is_dropped ? "dropped"
                : cell.state == Cell::Undecided
                    ? ""
                    : Credits::of(cell.score.value() * assignment.weight).text())
        .close();
  }
  page.open("tr", {{"class", "sum"}});
  page.cell("Total").number("").number("").number(total ? total->text() : "not final").close();
  page.end_table();
  if (course.drop_lowest > 0)
    page.paragraph(fmt::format("The {} that would count least {} dropped.",
                               counted(course.drop_lowest, "assignment"),
                               course.drop_lowest == 1 ? "is" : "are"),
                   "faint");
  page.close();
}

}  // namespace

Response home_page(Visit& visit) {
  if (visit.person->is_staff()) return staff_home_page(visit);
  term::catch_up_with(visit.term, *visit.person);
  const term::Course& course = *visit.course;
  const std::vector<Cell> cells = term::published_cells(visit.term, course, *visit.person);
  Page page(visit, "Assignments");
  page.div("title").leaf("h1", {}, "Assignments");
  if (visit.person->late_days > 0)
    page.badge(fmt::format("{} of {} left",
                           term::late_days_left(visit.term, course, nullptr, visit.person->id),
                           counted(visit.person->late_days, "late day")));
  page.close();
  if (course.assignments.empty()) page.paragraph("There is no assignment yet.");
  page.open("ul", {{"class", "assignments"}});
  for (size_t i = 0; i < cells.size(); ++i)
    write_assignment(page, visit, course.assignments[i], cells[i]);
  page.close();
  write_total(page, visit, cells);
  return page.reply();
}

}  // namespace warpmark::site
