#include "checks/check.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include <algorithm>
#include "checks/kinds/kinds.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

const std::map<std::string, std::unique_ptr<Check> (*)(const Setup&)> kOnFiles{
    {"block-shape", make_block_shape},
    {"data-series", make_data_series},
    {"manual", make_manual},
    {"plot", make_plot},
};

const std::map<std::string, ProgramCheck (*)(const Setup&)> kOnRuns{
    {"kernel-profile", kernel_profile},
    {"performance", performance},
    {"safe-kernels", safe_kernels},
};

const std::map<std::string, ProgramCheck (*)()> kOnWorkloads{
    {"array-transfers", array_transfers},       {"clean-run", clean_run},
    {"elementwise-kernel", elementwise_kernel}, {"printed-figures", printed_figures},
    {"timed-sections", timed_sections},
};

[[noreturn]] void fail_unknown(const spec::Node& kind) {
  std::vector<std::string> names;
  names.reserve(kOnFiles.size() + kOnRuns.size() + kOnWorkloads.size());
  for (const auto& entry : kOnFiles) names.push_back(entry.first);
  for (const auto& entry : kOnRuns) names.push_back(entry.first);
  for (const auto& entry : kOnWorkloads) names.push_back(entry.first);
  kind.fail(fmt::format("unknown check kind '{}'.{}", kind.text(), suggest(kind.text(), names)));
}

void expect_prices(const spec::Program& program, const std::vector<std::string>& codes) {
  for (const std::string& code : codes) {
    if (!program.deduction(code))
      program.place["deductions"].fail(
          fmt::format("the checks can find '{}', which has no entry here. Add one.", code));
  }
}

}  // namespace

const spec::Table& Setup::table() const {
  if (!part.table) node.fail("this check needs a `table` in its part. Add one.");
  return *part.table;
}

std::string Setup::case_name() const {
  std::string name = node.text_or("case", "");
  std::vector<std::string> cases;
  for (const spec::Case& test_case : part.program->cases) cases.push_back(test_case.name);
  if (!name.empty() && std::ranges::count(cases, name) == 0)
    node["case"].fail(fmt::format("there is no case '{}'.{}", name, suggest(name, cases)));
  return name;
}

PartChecks make_checks(const spec::Assignment& assignment, const spec::Part& part) {
  PartChecks checks;
  if (!part.questions.empty())
    checks.on_files.push_back(make_questions({assignment, part, part.place}));
  if (part.program) expect_prices(*part.program, {"build-failed", "missing-file"});
  for (const spec::Node& node : part.checks) {
    const std::string& kind = node["kind"].text();
    if (kOnFiles.contains(kind)) {
      checks.on_files.push_back(kOnFiles.at(kind)({assignment, part, node}));
      continue;
    }
    if (!kOnRuns.contains(kind) && !kOnWorkloads.contains(kind)) fail_unknown(node["kind"]);
    if (!part.program) node.fail("this check needs a `program` in its part. Add one.");
    if (kOnRuns.contains(kind)) {
      checks.on_runs.push_back(kOnRuns.at(kind)({assignment, part, node}));
    } else {
      if (!part.program->has_workload())
        node.fail("this check needs a `workload` in its program. Add one.");
      node.only({"kind"});
      checks.on_runs.push_back(kOnWorkloads.at(kind)());
    }
    expect_prices(*part.program, checks.on_runs.back().codes);
  }
  if (part.program && checks.on_runs.empty())
    part.place["program"].fail("no check judges this program. List some under `checks`.");
  double credits = 0;
  for (const auto& check : checks.on_files) credits += check->credits();
  if (part.program ? credits > part.credits : std::abs(credits - part.credits) > 1e-6) {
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
