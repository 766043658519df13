#include "marking/benchmark/trial.hpp"

#include <algorithm>
#include <span>

#include "support/text.hpp"

namespace warpmark::benchmark {

Trial::Trial(const checks::Trial& plain, Workload given)
    : checks::Trial(plain), workload(std::move(given)) {
  for (const evidence::Run& each : runs) readings.emplace_back(each, workload, arguments);
  const bool all_ran =
      runs.size() == test_case.speeds.size() && std::ranges::all_of(readings, &Reading::is_whole);
  if (all_ran && (judges_timers() || is_large())) figures = find_figures(readings, workload);
}

Workload workload_for(const checks::Setup& setup) {
  if (!setup.part.program->place.find("workload"))
    setup.node.fail("this check needs a `workload` in its program. Add one.");
  return load_workload(*setup.part.program, setup.assignment.bindings);
}

std::vector<Trial> read_trials(const std::vector<checks::Trial>& trials, const Workload& workload) {
  std::vector<Trial> read;
  for (const checks::Trial& trial : trials) {
    if (!trial.derived.has_value()) trial.derived = Trial(trial, workload);
    read.push_back(std::any_cast<const Trial&>(trial.derived));
  }
  return read;
}

checks::ProgramCheck make_check(const checks::Setup& setup, std::vector<std::string> codes,
                                Judge judge) {
  const Workload workload = workload_for(setup);
  checks::ProgramCheck check{std::move(codes)};
  check.judge = [workload, judge = std::move(judge)](const std::vector<checks::Trial>& trials,
                                                     std::vector<Observation>& observations) {
    const std::vector<Trial> read = read_trials(trials, workload);
    const size_t earlier = observations.size();
    judge(read, observations);
    for (Observation& added : std::span(observations).subspan(earlier)) {
      const auto* trial = static_cast<const Trial*>(added.trial);
      added.occasion = "with " + counted(trial->reading().elements, "element");
      added.excused_by = reasons_to_give_up();
      // The observation outlives `read`.
      added.trial = &trials[trial - read.data()];
    }
  };
  check.draw = [workload](const std::vector<checks::Trial>& trials) {
    for (const Trial& trial : read_trials(trials, workload)) {
      if (trial.judges_timers() && !trial.test_case.is_hidden)
        return trial.reading().main ? timeline_of(trial) : result::Timeline();
    }
    return result::Timeline();
  };
  return check;
}

const std::vector<std::string>& reasons_to_give_up() {
  static const std::vector<std::string> codes{
      "no-grid-stride",    "wrong-result",  "missing-transfer",      "wrong-precision",
      "repetitions-wrong", "out-of-bounds", "launch-config-ignored", "timer-not-synchronized"};
  return codes;
}

}  // namespace warpmark::benchmark
