#include "marking/report/student_view.hpp"

namespace warpmark::report {
namespace {

void show_to_student(result::Finding& finding) {
  finding.reproduce = finding.for_student.reproduce;
  finding.run = finding.for_student.run;
  if (finding.for_student.hides_message)
    finding.message = "Not run, because of a fault on the machine that did the marking.";
  if (finding.in_hidden_case.empty()) return;
  finding.message = finding.in_hidden_case;
  finding.expected = finding.observed = finding.run = finding.reproduce = "";
  finding.map.clear();
  finding.pictures.clear();
}

}  // namespace

result::Result for_student(result::Result result) {
  for (result::Part& part : result.parts) {
    for (result::Finding& finding : part.not_run) finding.observed.clear();
    for (auto* findings : {&part.findings, &part.reviews, &part.not_run, &part.notes}) {
      for (result::Finding& finding : *findings) show_to_student(finding);
    }
  }
  result.submission.clear();
  result.seed = 0;
  return result;
}

result::RunResult for_student(result::RunResult result) {
  for (result::Finding& finding : result.not_run) {
    finding.observed.clear();
    show_to_student(finding);
  }
  result.program = "your program";
  return result;
}

}  // namespace warpmark::report
