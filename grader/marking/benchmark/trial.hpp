#pragma once

#include <optional>

#include "marking/benchmark/output/figures.hpp"
#include "marking/benchmark/reading.hpp"
#include "marking/checks/registry.hpp"

/// This module checks a benchmark that scales an array and prints its times. Its checks are
/// ordinary kinds, whose trials are first sorted into upload, computation and download.
namespace warpmark::benchmark {

using checks::Observation;

struct Trial : checks::Trial {
  Trial(const checks::Trial& plain, Workload given);

  Workload workload;
  std::vector<Reading> readings;
  /// The figures are empty unless the case judges timers or is large, and every run completed.
  std::optional<Figures> figures;

  /// Returns the run at the machine's own speed.
  const Reading& reading() const { return readings.front(); }
  bool judges_timers() const { return test_case.speeds.size() > 1; }
};

Workload workload_for(const checks::Setup& setup);
std::vector<Trial> read_trials(const std::vector<checks::Trial>& trials, const Workload& workload);

using Judge = std::function<void(const std::vector<Trial>&, std::vector<Observation>&)>;
checks::ProgramCheck make_check(const checks::Setup& setup, std::vector<std::string> codes,
                                Judge judge);

/// These faults make a program's own check fail, so an error exit after them is no further fault.
const std::vector<std::string>& reasons_to_give_up();

result::Timeline timeline_of(const Trial& trial);

}  // namespace warpmark::benchmark
