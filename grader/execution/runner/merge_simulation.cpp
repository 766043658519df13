#include "execution/runner/merge_simulation.hpp"

#include <algorithm>
#include <span>

namespace warpmark::runner {
namespace {

using trace::Fault;
using trace::Launch;
using trace::Trace;

/// Maps each simulated launch to a measured one, or to -1. Launches are paired by name and order,
/// since a program may fit its grid to the card.
std::vector<int> pair_launches(const Trace& measured, const Trace& simulated) {
  std::map<std::string, std::vector<int>> by_name;
  for (size_t i = 0; i < measured.launches.size(); ++i)
    by_name[measured.launches[i].kernel].push_back(static_cast<int>(i));
  std::map<std::string, size_t> taken;
  std::vector<int> pairs;
  for (const Launch& launch : simulated.launches) {
    const std::vector<int>& alike = by_name[launch.kernel];
    pairs.push_back(alike.empty() ? -1 : alike[std::min(taken[launch.kernel]++, alike.size() - 1)]);
  }
  return pairs;
}

/// Pairs allocations by order, skipping variables, whose order differs. Returns -1 for no match.
int paired_allocation(const Trace& measured, const Trace& simulated, int index) {
  const auto is_allocated = [](const trace::Allocation& each) {
    return each.kind != trace::MemoryKind::Variable;
  };
  if (index < 0 || !is_allocated(simulated.allocations[index])) return -1;
  auto earlier = std::count_if(simulated.allocations.begin(), simulated.allocations.begin() + index,
                               is_allocated);
  for (size_t i = 0; i < measured.allocations.size(); ++i) {
    if (is_allocated(measured.allocations[i]) && earlier-- == 0)
      return measured.allocations[i].bytes == simulated.allocations[index].bytes
                 ? static_cast<int>(i)
                 : -1;
  }
  return -1;
}

void merge_effect(Trace& measured, const Trace& simulated, Launch& launch, const Launch& twin) {
  if (!launch.replay_skipped || twin.replay_skipped || launch.grid != twin.grid ||
      launch.block != twin.block)
    return;
  trace::Effect effect = twin.effect;
  effect.source = paired_allocation(measured, simulated, effect.source);
  effect.target = paired_allocation(measured, simulated, effect.target);
  if (effect.type != trace::ElementType::None && (effect.source < 0 || effect.target < 0)) return;
  if (effect.target >= 0) {
    launch.reads.push_back(effect.source);
    launch.writes = {effect.target};
  }
  launch.effect = std::move(effect);
  launch.replay_skipped = false;
}

std::vector<Fault> faults_that_hold(const Launch& twin, bool device_failed, bool ran_out_of_time) {
  std::vector<Fault> faults;
  for (Fault fault : twin.faults) {
    const bool never_ends = fault.kind == Fault::OverBudget || fault.kind == Fault::Endless;
    const bool ends_itself = fault.kind == Fault::Assertion || fault.kind == Fault::Trap ||
                             fault.kind == Fault::StackOverflow;
    if ((never_ends && !ran_out_of_time) || (ends_itself && !device_failed)) continue;
    if (fault.kind == Fault::Deadlock && !ran_out_of_time) {
      fault.kind = Fault::BarrierDivergence;
      fault.fatal = false;
    }
    faults.push_back(std::move(fault));
  }
  return faults;
}

void merge_faults(Trace& measured, const Trace& simulated, const std::vector<int>& pairs,
                  bool ran_out_of_time) {
  const auto failed = std::ranges::find_if(
      measured.launches, [](const Launch& launch) { return !launch.faults.empty(); });
  const bool device_failed = failed != measured.launches.end();
  bool is_explained = false;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i] < 0) continue;
    for (Fault& fault : faults_that_hold(simulated.launches[i], device_failed, ran_out_of_time)) {
      // The same overrun may hit nothing on one device, and an unmapped page on the other.
      const bool explains =
          device_failed && !is_explained && (fault.fatal || fault.kind == Fault::OutOfBounds);
      fault.fatal |= explains;
      is_explained |= explains;
      measured.launches[pairs[i]].faults.push_back(std::move(fault));
    }
  }
  // The hardware's own fault comes first and has no line, so the simulated one replaces it.
  if (is_explained) failed->faults.erase(failed->faults.begin());
}

void merge_profiles(Trace& measured, const Trace& simulated, const std::vector<int>& pairs) {
  std::vector<std::vector<int>> profiles(measured.launches.size());
  for (const trace::Call& call : simulated.calls) {
    if (call.profile >= 0 && pairs[call.launch] >= 0)
      profiles[pairs[call.launch]].push_back(call.profile);
  }
  std::vector<size_t> taken(profiles.size());
  for (trace::Call& call : measured.calls) {
    if (call.launch >= 0 && call.error == 0 && taken[call.launch] < profiles[call.launch].size())
      call.profile = profiles[call.launch][taken[call.launch]++];
  }
  measured.profiles = simulated.profiles;
}

/// Returns the index of the measured stack with the same addresses, which is added if need be.
int paired_stack(Trace& measured, const trace::Stack& stack) {
  const auto same = std::ranges::find(measured.stacks, stack.addresses, &trace::Stack::addresses);
  const auto index = static_cast<int>(same - measured.stacks.begin());
  if (same == measured.stacks.end()) measured.stacks.push_back(stack);
  return index;
}

/// Pairs a call by its kind and its rank among those, since the two traces omit different calls.
uint64_t paired_call(const Trace& measured, const Trace& simulated, uint64_t index) {
  if (index >= simulated.calls.size()) return measured.calls.size();
  const trace::CallKind kind = simulated.calls[index].kind;
  auto earlier =
      std::ranges::count(std::span(simulated.calls).first(index), kind, &trace::Call::kind);
  return std::ranges::find_if(
             measured.calls,
             [&](const trace::Call& call) { return call.kind == kind && earlier-- == 0; }) -
         measured.calls.begin();
}

/// Stacks carry over, since both runs use one executable. The card decides whether calls fail.
void merge_host_faults(Trace& measured, const Trace& simulated) {
  const bool has_failures = std::ranges::any_of(measured.calls, [](const trace::Call& call) {
    return call.error != 0 && call.refusal != trace::Refusal::NotReady;
  });
  for (trace::HostFault fault : simulated.host_faults) {
    const bool is_failure =
        fault.kind == trace::HostFault::FailedCall || fault.kind == trace::HostFault::RefusedLaunch;
    if (is_failure && !has_failures) continue;
    for (int* stack : {&fault.stack, &fault.other_stack}) {
      if (*stack >= 0) *stack = paired_stack(measured, simulated.stacks.at(*stack));
    }
    fault.calls_before = paired_call(measured, simulated, fault.calls_before);
    measured.host_faults.push_back(std::move(fault));
  }
}

}  // namespace

void merge_simulation(Trace& measured, const Trace& simulated, bool ran_out_of_time) {
  const std::vector<int> pairs = pair_launches(measured, simulated);
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i] < 0) continue;
    Launch& launch = measured.launches[pairs[i]];
    launch.where = simulated.launches[i].where;
    launch.store = simulated.launches[i].store;
    merge_effect(measured, simulated, launch, simulated.launches[i]);
  }
  merge_faults(measured, simulated, pairs, ran_out_of_time);
  merge_profiles(measured, simulated, pairs);
  merge_host_faults(measured, simulated);
  measured.host_seconds = simulated.host_seconds;
  for (size_t i = 0; i < std::min(measured.sections.size(), simulated.sections.size()); ++i)
    measured.sections[i].host_seconds = simulated.sections[i].host_seconds;
  measured.races_incomplete = simulated.races_incomplete;
}

void place_kernels_at_launches(Trace& trace, const trace::Measurement& measurement) {
  for (const trace::Call& call : trace.calls) {
    if (call.launch < 0) continue;
    Launch& launch = trace.launches[call.launch];
    if (launch.where.file.empty() && !measurement.library_launches.contains(call.launch))
      launch.where = trace.line_of(call);
    for (Fault& fault : launch.faults) {
      if (fault.where.file.empty()) fault.where = trace.line_of(call);
    }
  }
}

}  // namespace warpmark::runner
