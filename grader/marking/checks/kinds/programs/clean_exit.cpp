#include <fmt/format.h>

#include "marking/checks/comparison.hpp"
#include "marking/checks/incidents.hpp"
#include "marking/checks/kernel_totals.hpp"

namespace warpmark::checks::clean_exit_kind {
namespace {

std::optional<Observation> observe(const Trial& trial) {
  const evidence::Run& run = trial.run;
  std::optional<Observation> ending;
  std::vector<std::string> causes;
  for (const Incident& incident : incidents_of(run)) {
    if (incident.code != "crashed" && incident.code != "timeout") {
      causes.push_back(incident.code);
    } else if (!ending) {
      ending = {&trial, incident.code, incident.message, incident.where};
    }
  }
  if (!ending && run.outcome.succeeded()) return std::nullopt;
  if (!ending) {
    const std::string words = last_output_line(run);
    ending = {&trial, "crashed", fmt::format("The program {}.", run.ending)};
    if (run.trace.crash.signal != 0)
      ending->where = run.trace.line_of({.stack = run.trace.crash.stack});
    // A program that checks its calls is right to stop when a fault has ended its kernel.
    ending->is_symptom = KernelTotals(run).was_cut_short;
    if (!words.empty()) ending->observed = "it printed: " + words;
  }
  ending->message += fmt::format(" This was in {}.", trial.describe());
  ending->follows_from = causes;
  return ending;
}

ProgramCheck make(const Setup& setup) {
  return {{"crashed", "timeout"},
          [causes = causes_in(setup)](const std::vector<Trial>& trials,
                                      std::vector<Observation>& observations) {
            for (const Trial& trial : trials) {
              std::optional<Observation> observation = observe(trial);
              if (!observation) continue;
              observation->follows_from.insert(observation->follows_from.end(), causes.begin(),
                                               causes.end());
              observations.push_back(*observation);
            }
          }};
}

const Registration kKind({.name = "clean-exit",
                          .description = "The program ends within its limits, with exit status 0.",
                          .settings = {causes_setting()},
                          .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::clean_exit_kind
