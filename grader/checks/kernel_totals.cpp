#include "checks/kernel_totals.hpp"

#include <set>

namespace warpmark::checks {

KernelTotals::KernelTotals(const runner::Run& run, Repeats repeats, const std::string& kernel) {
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

bool has_counters(const runner::Run& run) {
  return !run.measurement || run.measurement->not_simulated.empty();
}

}  // namespace warpmark::checks
