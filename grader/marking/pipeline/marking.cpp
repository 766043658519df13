#include "marking/pipeline/marking.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/pipeline/commands.hpp"
#include "marking/pipeline/program_marker.hpp"
#include "marking/pipeline/rubric.hpp"
#include "marking/pipeline/scripts.hpp"
#include "marking/pipeline/self_check.hpp"
#include "sandbox/control_group.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::pipeline {
namespace {

std::vector<checks::ProgramCheck> checks_to_make(const std::vector<checks::ProgramCheck>& all,
                                                 Scaling scaling, result::Part& marks) {
  std::vector<checks::ProgramCheck> chosen;
  for (const checks::ProgramCheck& check : all) {
    unsigned needed = 0;
    for (const checks::ExtraRun& run : check.extra_runs) needed = std::max(needed, run.least_cores);
    if (needed == 0 || scaling == Scaling::Required ||
        (scaling == Scaling::WherePossible && sandbox::usable_cores() >= needed)) {
      chosen.push_back(check);
      continue;
    }
    const std::string why = scaling == Scaling::LeftOut
                                ? "it is left out for everyone"
                                : fmt::format("that needs {} cores and this machine has {}", needed,
                                              sandbox::usable_cores());
    marks.notes.push_back(
        {"scaling-left-out",
         fmt::format("The speed-up was not timed, since {}; the part is marked on the rest.",
                     why)});
  }
  return chosen;
}

class Marker {
 public:
  Marker(const spec::Assignment& assignment, const Rubric& rubric,
         const submission::Submission& submission, const Options& options)
      : assignment_(assignment),
        submission_(submission),
        options_(options),
        sheet_(assignment, submission),
        checks_(rubric) {}

  const result::Part& marks_of(const std::string& id) {
    if (!marks_.contains(id)) marks_[id] = mark_part(*assignment_.part(id));
    return marks_.at(id);
  }

 private:
  result::Part mark_part(const spec::Part& part) {
    const checks::PartChecks& checks = checks_.at(part.id);
    result::Part marks{part.id, part.title, part.credits};
    const checks::Evidence evidence{
        assignment_,
        part,
        submission_,
        sheet_,
        [this](const std::string& id) -> const result::Part& { return marks_of(id); },
        [this](const checks::Script& script) { return run_script(script, assignment_); }};
    for (const auto& check : checks.on_files) check->judge(evidence, marks);
    if (part.program) add_program(evidence, checks, marks);
    const Commands staff = Commands::for_staff(assignment_, part, submission_.root, options_);
    const Commands student = Commands::for_student(assignment_, part, options_);
    for (auto* findings : {&marks.findings, &marks.reviews, &marks.not_run, &marks.notes}) {
      for (result::Finding& finding : *findings) {
        if (findings != &marks.notes) {
          finding.reproduce = staff.check;
          finding.for_student.reproduce = student.check;
        }
        finalize_finding(finding, submission_);
      }
    }
    for (result::Item& item : marks.items)
      item = {item.id,
              item.status,
              item.score,
              item.max_score,
              printable(item.remark, 200),
              printable(item.why)};
    return marks;
  }

  /// The program is worth the credits that the part's other checks leave, and can lose no more.
  void add_program(const checks::Evidence& evidence, const checks::PartChecks& checks,
                   result::Part& marks) const {
    const spec::Part& part = evidence.part;
    result::Part own{part.id, part.title, part.credits};
    for (const auto& check : checks.on_files) own.max_score -= check->credits();
    try {
      ProgramMarker(assignment_, part, submission_, options_)
          .mark(checks_to_make(checks.on_runs, options_.scaling, own), options_.quick, own,
                &evidence);
    } catch (const CannotRun& problem) {
      own.not_run.push_back(not_run(problem, own.max_score));
    }
    double left = own.max_score;
    for (const auto list : {&result::Part::findings, &result::Part::reviews, &result::Part::not_run,
                            &result::Part::notes}) {
      for (result::Finding& finding : own.*list) {
        if (!checks.on_files.empty()) finding.credits = std::min(finding.credits, left);
        left -= finding.credits;
        (marks.*list).push_back(std::move(finding));
      }
    }
    std::ranges::move(own.items, std::back_inserter(marks.items));
    marks.timeline = std::move(own.timeline);
    marks.figures = std::move(own.figures);
    marks.tolerance_used = own.tolerance_used;
  }

  const spec::Assignment& assignment_;
  const submission::Submission& submission_;
  const Options& options_;
  checks::AnswerSheet sheet_;
  const Rubric& checks_;
  std::map<std::string, result::Part> marks_;
};

void check_part_names(const spec::Assignment& assignment, const Options& options) {
  std::vector<std::string> ids;
  for (const spec::Part& part : assignment.parts) ids.push_back(part.id);
  for (const std::string& id : options.parts) {
    if (!assignment.part(id))
      throw UsageError(fmt::format("the assignment {} has no part '{}'. Its parts are {}.",
                                   assignment.name, id, join(ids, ", ")));
  }
}

}  // namespace

void validate(const spec::Assignment& assignment, const Options& options) {
  check_part_names(assignment, options);
  rubric_of(assignment);
}

Rubric rubric_of(const spec::Assignment& assignment) {
  Rubric rubric;
  for (const spec::Part& part : assignment.parts)
    rubric[part.id] = checks::make_checks(assignment, part);
  return rubric;
}

void finalize_finding(result::Finding& finding, const submission::Submission& submission) {
  finding.source = printable(submission.source_line(finding.file, finding.line), 200);
  finding.other_source =
      printable(submission.source_line(finding.other_file, finding.other_line), 200);
  for (std::string* text : {&finding.message, &finding.file, &finding.other_file, &finding.expected,
                            &finding.observed, &finding.hint, &finding.reproduce, &finding.run,
                            &finding.for_student.reproduce, &finding.for_student.run}) {
    *text = printable(*text, 1000);
  }
}

result::Result mark(const spec::Assignment& assignment, const submission::Submission& submission,
                    const Options& options) {
  return mark(assignment, rubric_of(assignment), submission, options);
}

result::Result mark(const spec::Assignment& assignment, const Rubric& rubric,
                    const submission::Submission& submission, const Options& options) {
  check_part_names(assignment, options);
  result::Result result{assignment.name, assignment.title, printable(submission.root.string()),
                        options.quick, options.seed};
  Marker marker(assignment, rubric, submission, options);
  for (const spec::Part* part : assignment.chosen_parts(options.parts))
    result.parts.push_back(marker.marks_of(part->id));
  if (assignment.is_self_check) make_self_check(result);
  return result;
}

}  // namespace warpmark::pipeline
