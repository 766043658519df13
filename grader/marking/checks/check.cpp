#include "marking/checks/check.hpp"

#include <fmt/format.h>

#include <cmath>

#include "marking/checks/paper/answers_elsewhere.hpp"
#include "marking/checks/registry.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

void expect_prices(const spec::Program& program, const std::vector<std::string>& codes) {
  for (const std::string& code : codes) {
    if (!program.deduction(code))
      (program.place.find("deductions") ? program.place["deductions"] : program.place)
          .fail(fmt::format(
              "the checks can find '{}', which has no entry here. Add one under `deductions`.",
              code));
  }
}

}  // namespace

PartChecks make_checks(const spec::Assignment& assignment, const spec::Part& part) {
  PartChecks checks;
  if (!part.questions.empty())
    checks.on_files.push_back(make_questions({assignment, part, part.place}));
  for (const spec::Node& node : part.checks) {
    const Kind& kind = kind_of(node);
    spec::check_shape(node, kind.shape());
    if (kind.is_on_files(part)) {
      checks.on_files.push_back(kind.on_files({assignment, part, node}));
      continue;
    }
    if (!part.program) node.fail("this check needs a `program` in its part. Add one.");
    checks.on_runs.push_back(kind.on_runs({assignment, part, node}));
    expect_prices(*part.program, checks.on_runs.back().codes);
    const bool compares_values = is_one_of(kind.name, "results|output|files|script");
    const spec::Node* other = part.program->place.find("reference");
    if (checks.on_runs.back().needs_reference && !compares_values && other &&
        other->find("toolchain"))
      node.fail(
          "this check needs a reference that is built like the submission. Remove the `toolchain` "
          "of the program's "
          "`reference`.");
  }
  if (!checks.on_files.empty()) checks.on_files.push_back(make_answers_elsewhere());
  if (part.program && checks.on_runs.empty())
    part.place["program"].fail("no check judges this program. List some under `checks`.");
  double credits = 0;
  for (const auto& check : checks.on_files) credits += check->credits();
  for (const ProgramCheck& check : checks.on_runs) credits += check.credits;
  if (part.program ? credits > part.credits + 1e-6 : std::abs(credits - part.credits) > 1e-6) {
    part.place["credits"].fail(fmt::format(
        "the part has {} credits, but its questions and checks have {}. Make them agree.",
        part.credits, credits));
  }
  return checks;
}

void record(result::Part& marks, result::Item item, result::Finding finding) {
  finding.credits = item.max_score - item.score;
  finding.items = {item.id};
  if (item.status == result::Status::Failed) marks.findings.push_back(finding);
  if (item.status == result::Status::Review) marks.reviews.push_back(finding);
  if (item.status == result::Status::NotRun) marks.not_run.push_back(finding);
  marks.items.push_back(std::move(item));
}

}  // namespace warpmark::checks
