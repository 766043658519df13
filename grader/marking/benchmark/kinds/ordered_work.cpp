#include <algorithm>

#include "marking/benchmark/trial.hpp"
#include "marking/checks/incidents.hpp"

namespace warpmark::benchmark::ordered_work_kind {
namespace {

using trace::Call;
using trace::CallKind;

/// A race in a kernel that only checks the result cannot spoil the array.
bool is_in_the_work(const trace::Fault& fault, const Reading& reading) {
  return std::ranges::any_of(reading.round, [&](int number) {
    return std::ranges::any_of(reading.trace.launches[number].faults,
                               [&](const trace::Fault& each) { return &each == &fault; });
  });
}

/// Returns the codes of findings that may be the same mistake as this race between calls.
std::vector<std::string> causes_of(const checks::Incident& race, const trace::Trace& trace) {
  const auto fault = std::ranges::find_if(trace.host_faults, [&](const trace::HostFault& each) {
    return each.kind == trace::HostFault::Race && each.other_stack >= 0 &&
           trace.line_of({.stack = each.stack}) == race.where;
  });
  if (fault == trace.host_faults.end()) return {};
  const size_t later = std::min<size_t>(fault->calls_before, trace.calls.size());
  bool reads_a_timer = false;
  for (size_t i = later; i-- > 0;) {
    const Call& call = trace.calls[i];
    reads_a_timer |= call.kind == CallKind::ReadClock || call.kind == CallKind::ReadEvents;
    if (call.stack != fault->other_stack) continue;
    // The wait that the timer lacks would have prevented the race too.
    if (reads_a_timer) return {"timer-not-synchronized"};
    // Two copied pieces overlap only if one of them is in the wrong place.
    if (call.is_transfer() && later < trace.calls.size() && trace.calls[later].kind == call.kind)
      return {"wrong-result"};
    break;
  }
  return {};
}

void judge(const std::vector<Trial>& trials, std::vector<Observation>& observations) {
  for (const Trial& trial : trials) {
    const Reading& reading = trial.reading();
    for (const checks::Incident& race : checks::incidents_of(reading.run)) {
      if (race.code != "data-race" || (race.fault && !is_in_the_work(*race.fault, reading)))
        continue;
      Observation observation = checks::observation_of(trial, race);
      // Two threads touch the same element only if their indices are wrong.
      observation.follows_from = race.fault
                                     ? std::vector<std::string>{"wrong-result", "no-grid-stride"}
                                     : causes_of(race, reading.trace);
      observations.push_back(observation);
    }
  }
}

const checks::Registration kKind(
    {.name = "ordered-work",
     .description =
         "Launches, copies and host accesses do not race, and the main kernel has no data race.",
     .on_runs = [](const checks::Setup& setup) {
       return make_check(setup, {"data-race"}, judge);
     }});

}  // namespace
}  // namespace warpmark::benchmark::ordered_work_kind
