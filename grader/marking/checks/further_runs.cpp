#include "marking/checks/further_runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::checks {

const spec::Case& case_at(const Setup& setup, const spec::Node& name) {
  std::vector<std::string> known;
  for (const spec::Case& test_case : setup.part.program->cases) {
    if (test_case.name == name.text()) return test_case;
    known.push_back(test_case.name);
  }
  name.fail(fmt::format("there is no case '{}'.{}", name.text(), suggest(name.text(), known)));
}

const Trial* trial_of(const std::vector<Trial>& trials, const std::string& case_name,
                      bool is_extra) {
  const auto found = std::ranges::find_if(trials, [&](const Trial& trial) {
    return trial.test_case.name == case_name && trial.toolchain.empty() != is_extra;
  });
  return found == trials.end() ? nullptr : &*found;
}

std::string report_of(const evidence::Run& run, const std::string& name) {
  const auto found = run.reports.find(name);
  return found == run.reports.end() ? "" : found->second;
}

Observation unfinished(const Trial& trial, const std::string& code,
                       const std::string& circumstance) {
  return {
      .trial = &trial,
      .code = code,
      .message = fmt::format("{}, the program {}, in {}.", circumstance,
                             trial.run.outcome.succeeded() ? "left no figures" : trial.run.ending,
                             trial.describe()),
      .kind = Observation::Undecided,
      .follows_from = {"crashed", "data-race", "timeout", "wrong-result"}};
}

}  // namespace warpmark::checks
