#include "marking/checks/kernel_totals.hpp"

#include <fmt/format.h>

#include <set>

namespace warpmark::checks {

KernelTotals::KernelTotals(const evidence::Run& run, Repeats repeats, const std::string& kernel) {
  std::set<int> seen;
  for (const trace::Call& call : run.trace.calls) {
    if (call.profile < 0 || (!seen.insert(call.launch).second && repeats == CountOnce)) continue;
    const trace::Launch& launch = run.trace.launches[call.launch];
    if (!kernel.empty() && launch.kernel != kernel) continue;
    const trace::Profile& profile = run.trace.profiles[call.profile];
    was_cut_short |= std::ranges::any_of(launch.faults, &trace::Fault::fatal);
    if (!longest || profile.seconds > longest_profile->seconds) {
      longest = &launch;
      longest_profile = &profile;
      where = launch.where;
    }
    seconds += profile.seconds;
    profiles.push_back(&profile);
  }
}

bool has_counters(const evidence::Run& run) {
  return !run.measurement || run.measurement->not_simulated.empty();
}

void observe_no_counters(const Trial& trial, const std::vector<std::string>& codes,
                         std::vector<Observation>& observations) {
  for (const std::string& code : codes) {
    observations.push_back(
        {.trial = &trial,
         .code = code,
         .message =
             fmt::format("Not run: the check for {} needs the virtual GPU's counters, and {}", code,
                         trial.run.measurement->not_simulated),
         .kind = Observation::NotRun,
         .follows_from = {"crashed", "timeout"}});
  }
}

}  // namespace warpmark::checks
