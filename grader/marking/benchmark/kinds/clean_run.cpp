#include <fmt/format.h>

#include <algorithm>

#include "marking/benchmark/trial.hpp"
#include "marking/checks/incidents.hpp"

namespace warpmark::benchmark::clean_run_kind {
namespace {

using trace::Fault;

/// Any other incident is only a note, unless `safe-kernels` or `ordered-work` charges for it.
const std::vector<std::string> kCodes{"crashed", "no-kernel", "out-of-bounds", "timeout"};

void observe_incident(const Trial& trial, const Reading& reading, const checks::Incident& incident,
                      std::vector<Observation>& observations) {
  Observation observation{&trial, incident.code, incident.message, incident.where};
  const bool kernel_crashed = incident.fault && (incident.fault->kind == Fault::WildAddress ||
                                                 incident.fault->kind == Fault::Misaligned);
  if (kernel_crashed) observation.code = "crashed";
  if (incident.fault && incident.fault->kind == Fault::Deadlock) observation.code = "timeout";
  observation.other = incident.other;
  observation.hint = incident.hint;
  if (std::ranges::count(kCodes, observation.code) == 0) observation.kind = Observation::Advice;
  const bool failed_own_check = incident.fault ? incident.fault->kind == Fault::Assertion
                                               : incident.code == "crashed" && reading.gave_up();
  // A program that prints each wrong element can exceed the output limit.
  if (failed_own_check || (!incident.fault && reading.run.outcome.ending == Ending::OutputLimit))
    observation.follows_from = reasons_to_give_up();
  // A kernel whose every thread walks the whole array is slow because it is wrong.
  if (incident.fault && incident.fault->kind == Fault::OverBudget)
    observation.follows_from = {"wrong-result"};
  if (incident.code == "timeout" && trial.is_large()) {
    observation.code = trial.test_case.failures_count_as;
    observation.kind = Observation::Undecided;
    observation.message += " It may be endless at this size, or only too slow for the virtual GPU.";
  }
  if (observation.code == "out-of-bounds")
    observation.expected = fmt::format("accesses to elements 0 to {} only", reading.elements - 1);
  if (observation.code == "crashed" || observation.code == "timeout") {
    observation.expected = "a run to the end";
    observation.observed = checks::first_failed_call(reading.trace);
  }
  observations.push_back(observation);
}

/// A library kernel that only fills the array does not count as the student's launch.
bool launched(const Reading& reading) {
  return reading.main &&
         (scales_anything(*reading.main) || reading.rejected || !reading.main->where.file.empty());
}

void observe_no_launch(const Trial& trial, bool launched_elsewhere,
                       std::vector<Observation>& observations) {
  const Reading& reading = trial.reading();
  Observation observation{&trial,
                          "no-kernel",
                          fmt::format("The program {} and launched no kernel.", reading.run.ending),
                          {},
                          "a launch for each repetition"};
  const std::string failure = checks::first_failed_call(reading.trace, &observation.where);
  const std::string words = checks::last_output_line(reading.run);
  observation.observed = failure.empty() && !words.empty() ? "it printed: " + words : failure;
  if (reading.gave_up() && !failure.empty()) {
    observation.code = "crashed";
    observation.follows_from = reasons_to_give_up();
  } else if (launched_elsewhere) {
    observation.code = "crashed";
    observation.follows_from = {"repetitions-wrong"};
    observation.message += " With other arguments it does launch one.";
    if (!trial.is_large()) observation.kind = Observation::Undecided;
  }
  observations.push_back(observation);
}

void judge(const std::vector<Trial>& trials, std::vector<Observation>& observations) {
  const bool ever_launched =
      std::ranges::any_of(trials, [](const Trial& trial) { return launched(trial.reading()); });
  for (const Trial& trial : trials) {
    for (const Reading& reading : trial.readings) {
      for (const checks::Incident& incident : checks::incidents_of(reading.run))
        observe_incident(trial, reading, incident, observations);
    }
    const Reading& reading = trial.reading();
    if (reading.run.outcome.ending != Ending::Exited || !reading.trace.endless.empty() ||
        reading.fatal_fault())
      continue;
    if (!launched(reading)) {
      observe_no_launch(trial, ever_launched, observations);
    } else if (reading.gave_up()) {
      // In a large case the exit status may be the only evidence, so there it is a fault.
      observations.push_back({&trial,
                              "exit-status",
                              fmt::format("The program {}. It printed: {}", reading.run.ending,
                                          checks::last_output_line(reading.run)),
                              {},
                              "",
                              "",
                              trial.is_large() ? Observation::Fault : Observation::Advice,
                              reasons_to_give_up()});
    }
  }
}

const checks::Registration kKind(
    {.name = "clean-run",
     .description = "The program launches a kernel, stays inside its memory, and ends.",
     .on_runs = [](const checks::Setup& setup) { return make_check(setup, kCodes, judge); }});

}  // namespace
}  // namespace warpmark::benchmark::clean_run_kind
