#pragma once

#include <optional>

#include "marking/benchmark/output/figures.hpp"
#include "marking/benchmark/reading.hpp"
#include "marking/checks/registry.hpp"

/// The checks of a benchmark that scales an array and prints its times. They are ordinary check
/// kinds, whose trials are first sorted into upload, computation and download.
namespace warpmark::benchmark {

using checks::Observation;

struct Trial : checks::Trial {
  Trial(const checks::Trial& plain, Workload given);

  Workload workload;
  /// Each run has one reading.
  std::vector<Reading> readings;
  /// They are found only where figures are judged, and every run got through its work.
  std::optional<Figures> figures;

  /// Returns the run at the machine's own speed.
  const Reading& reading() const { return readings.front(); }
  /// Timers and figures are judged only where the machine is run at several speeds.
  bool judges_timers() const { return test_case.speeds.size() > 1; }
};

/// Throws UsageError unless the check's program has a workload.
Workload workload_for(const checks::Setup& setup);
std::vector<Trial> read_trials(const std::vector<checks::Trial>& trials, const Workload& workload);

using Judge = std::function<void(const std::vector<Trial>&, std::vector<Observation>&)>;
checks::ProgramCheck make_check(const checks::Setup& setup, std::vector<std::string> codes,
                                Judge judge);

/// A program's own check fails after one of these faults, so it is right to give up then.
const std::vector<std::string>& reasons_to_give_up();

/// Draws the copies, kernels, waits and timers of the trial's first run.
result::Timeline timeline_of(const Trial& trial);

}  // namespace warpmark::benchmark
