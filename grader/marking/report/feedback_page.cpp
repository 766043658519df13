#include <fmt/format.h>

#include "marking/report/class_pages.hpp"
#include "marking/report/html.hpp"
#include "marking/report/student_view.hpp"
#include "marking/report/web_page.hpp"
#include "marking/report/wording.hpp"

namespace warpmark::report {
namespace {

void write_adjustments(Markup& page, const result::ClassResult& marks,
                       const result::Student& student) {
  if (!student.score) {
    page.leaf("p", {},
              "Some of your work still has to be looked at or run. That costs you nothing: those "
              "credits are undecided, not lost.");
  }
  for (const result::Override& decision : student.overrides) {
    if (decision.part.empty())
      page.leaf("p", {},
                fmt::format("A marker set the total to {:g}: {}", decision.credits, decision.why));
  }
  if (student.lateness.empty()) return;
  page.open("p").text(student.lateness);
  if (student.raw_score && student.penalty > 0) {
    page.text(fmt::format(" ({} before the penalty of {:g})",
                          score_text(*student.raw_score, marks.max_score, 0), student.penalty));
  }
  page.close();
}

}  // namespace

std::string feedback_page(const result::ClassResult& marks, const result::Student& student,
                          const result::Result& result) {
  const std::string total =
      student.score ? score_text(*student.score, marks.max_score, 0) : "not final";
  Markup page = begin_page(fmt::format("{}: {}", marks.assignment, total));
  page.open("h1", {{"class", name_of(student.status)}})
      .text(marks.title)
      .leaf("span", {{"class", "score"}}, total)
      .close();
  page.open("p", {{"class", "note"}})
      .leaf("bdi", {}, student.name.empty() ? student.id : student.name);
  if (!student.team.empty() && student.team != student.name)
    page.text("· ").leaf("bdi", {}, student.team);
  if (!student.submitted.empty()) page.text("· handed in " + student.submitted);
  if (!student.pseudonym.empty()) page.text(" · on the leaderboard as " + student.pseudonym);
  if (marks.quick) page.text(" · marked without the cases that need gigabytes");
  page.close();
  write_adjustments(page, marks, student);
  write_parts(page, for_student(result).parts);
  return page.finish();
}

}  // namespace warpmark::report
