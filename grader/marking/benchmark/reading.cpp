#include "marking/benchmark/reading.hpp"

#include <algorithm>
#include <csignal>
#include <map>
#include <tuple>

namespace warpmark::benchmark {
namespace {

using trace::Call;
using trace::CallKind;

/// A copy of at most this many bytes from a far larger array is a spot check, not a transfer.
constexpr uint64_t kPeekBytes = 1024;

bool is_mark(const Call& call) {
  return call.kind == CallKind::ReadClock || call.kind == CallKind::RecordEvent;
}

uint64_t device_side(const Call& copy) {
  return copy.kind == CallKind::Upload ? copy.target : copy.source;
}
uint64_t host_side(const Call& copy) {
  return copy.kind == CallKind::Upload ? copy.source : copy.target;
}

std::set<int> copied_allocations(const trace::Trace& trace) {
  std::set<int> allocations;
  for (const Call& call : trace.calls) {
    if (call.is_transfer()) allocations.insert(trace.allocation_at(device_side(call)));
    if (call.kind == CallKind::DeviceCopy) allocations.insert(trace.allocation_at(call.target));
  }
  return allocations;
}

bool touches(const trace::Launch& launch, const std::set<int>& allocations) {
  const auto is_one = [&](int allocation) { return allocations.contains(allocation); };
  return std::ranges::any_of(launch.reads, is_one) || std::ranges::any_of(launch.writes, is_one);
}

/// Launches may differ in an argument that changes nothing, such as the repetition's number.
bool have_one_effect(const trace::Launch& a, const trace::Launch& b) {
  const auto outline = [](const trace::Effect::Run& run) { return std::pair(run.end, run.power); };
  return a.kernel == b.kernel && a.grid == b.grid && a.block == b.block && scales_anything(a) &&
         std::ranges::equal(a.effect.runs, b.effect.runs, {}, outline, outline);
}

bool are_alike(const trace::Launch& a, const trace::Launch& b) {
  return a.shape == b.shape || have_one_effect(a, b);
}

/// Counts, for each launch, the calls that made it or an equivalent launch.
std::vector<uint64_t> counts_of_likes(const trace::Trace& trace) {
  std::map<int, uint64_t> of_shape;
  for (const Call& call : trace.calls) {
    if (call.kind == CallKind::Launch) ++of_shape[trace.launches[call.launch].shape];
  }
  std::vector<uint64_t> counts;
  for (const trace::Launch& launch : trace.launches) {
    std::set<int> shapes{launch.shape};
    // Only replayed launches are compared, and they are few.
    for (size_t i = 0; i < trace.launches.size() && !launch.effect.runs.empty(); ++i) {
      if (are_alike(launch, trace.launches[i])) shapes.insert(trace.launches[i].shape);
    }
    uint64_t& count = counts.emplace_back();
    for (const int shape : shapes) count += of_shape[shape];
  }
  return counts;
}

}  // namespace

const char* name_of(Section section) {
  return std::array{"upload", "computation", "download"}.at(section);
}

bool scales_anything(const trace::Launch& launch) {
  return std::ranges::any_of(launch.effect.runs, [](const auto& run) {
    return run.power > 0 || run.power == trace::Effect::kRounded;
  });
}

Reading::Reading(const evidence::Run& evidence, const Workload& workload,
                 const spec::Arguments& arguments)
    : run(evidence),
      trace(evidence.trace),
      elements(arguments.at(workload.elements)),
      repetitions(arguments.at(workload.repetitions)),
      blocks(arguments.at(workload.blocks)),
      threads(arguments.at(workload.threads)),
      element_bytes(workload.element_bytes) {
  find_main_launch();
  find_round();
  find_copies();
  find_origin();
}

bool Reading::has_asked_configuration(const trace::Launch& launch) const {
  return trace::volume(launch.grid) == blocks && trace::volume(launch.block) == threads;
}

/// Picks the launch that looks most like the work. Each criterion rules out one kind of other
/// launch, and a correct program meets them all.
void Reading::find_main_launch() {
  const std::set<int> copied = copied_allocations(trace);
  const std::vector<uint64_t> counts = counts_of_likes(trace);
  const auto likeness = [&](size_t index) {
    const Call& call = trace.calls[index];
    const trace::Launch& launch = trace.launches[call.launch];
    const bool scales = scales_anything(launch);
    const bool often = counts[call.launch] >= repetitions;
    const bool as_asked = has_asked_configuration(launch);
    return std::tuple(scales && often && as_asked, call.refusal == trace::Refusal::Configuration,
                      scales && touches(launch, copied), scales && often, often && as_asked, scales,
                      launch.effect.source >= 0, often, as_asked, touches(launch, copied), index);
  };
  for (size_t i = 0; i < trace.calls.size(); ++i) {
    if (trace.calls[i].kind != CallKind::Launch || (main && likeness(i) < likeness(main_call)))
      continue;
    main_call = i;
    main = &trace.launches[trace.calls[i].launch];
  }
  if (!main) return;
  rejected = trace.calls[main_call].error != 0 &&
             trace.calls[main_call].refusal != trace::Refusal::EarlierFault;
  if (scales_anything(*main)) element_bytes = main->effect.element_bytes;
}

void Reading::find_round() {
  if (!main) return;
  std::set<int> arrays = copied_allocations(trace);
  const bool any_array_will_do = !touches(*main, arrays);
  // Launches that no timer separates from the last main one belong to its repetitions.
  size_t first = main_call;
  size_t last = main_call;
  while (first > 0 && !is_mark(trace.calls[first - 1])) --first;
  while (last + 1 < trace.calls.size() && !is_mark(trace.calls[last + 1])) ++last;
  const std::vector<uint64_t> counts = counts_of_likes(trace);
  const auto add_once = [&](int number) {
    const trace::Launch& launch = trace.launches[number];
    const auto stands_for_it = [&](int other) {
      return trace.launches[other].effect.target == launch.effect.target &&
             have_one_effect(trace.launches[other], launch);
    };
    if (!scales_anything(launch) || std::ranges::none_of(round, stands_for_it))
      round.insert(number);
  };
  for (size_t i = 0; i < trace.calls.size(); ++i) {
    if (trace.calls[i].kind != CallKind::Launch) continue;
    const int number = trace.calls[i].launch;
    const trace::Launch& launch = trace.launches[number];
    if (are_alike(launch, *main) && (any_array_will_do || touches(launch, arrays))) {
      calls[kCompute].push_back(i);
      add_once(number);
    } else if (i >= first && i <= last && scales_anything(launch) &&
               launch.effect.target == main->effect.target) {
      // A warm-up with other arguments is not launched in every repetition.
      if (counts[number] >= repetitions) add_once(number);
    }
  }
}

void Reading::find_copies() {
  std::array<std::vector<size_t>, 3> peeks;
  for (size_t i = 0; i < trace.calls.size(); ++i) {
    const Call& call = trace.calls[i];
    const int allocation = call.is_transfer() ? trace.allocation_at(device_side(call)) : -1;
    if (allocation < 0 || call.bytes == 0) continue;
    if (2 * trace.allocations[allocation].bytes < array_bytes() &&
        !(main && touches(*main, {allocation}) && trace.allocations[allocation].bytes > kPeekBytes))
      continue;
    const bool is_peek = call.bytes <= kPeekBytes && call.bytes * 64 < array_bytes();
    (is_peek ? peeks : calls)[call.kind == CallKind::Upload ? kUpload : kDownload].push_back(i);
  }
  for (const auto& [own, other] : {std::pair(kUpload, kDownload), std::pair(kDownload, kUpload)}) {
    if (!calls[own].empty() || peeks[own].empty()) continue;
    uint64_t bytes = 0;
    for (const size_t i : peeks[own]) bytes += trace.calls[i].bytes;
    const std::vector<size_t>& opposite = calls[other].empty() ? peeks[other] : calls[other];
    // Many small copies add up to a transfer, and so does a short copy that is meant for the array.
    const bool is_host_array = !opposite.empty() && host_side(trace.calls[opposite.front()]) ==
                                                        host_side(trace.calls[peeks[own].front()]);
    if (2 * bytes >= array_bytes() || is_host_array) calls[own] = peeks[own];
  }
}

/// The array starts where the kernel does, if it fits there and the kernel's end or a copy agrees.
void Reading::find_origin() {
  if (!main || main->effect.runs.empty()) return;
  const std::vector<trace::Effect::Run>& runs = main->effect.runs;
  const auto is_touched = [](const auto& part) { return part.power != trace::Effect::kUntouched; };
  const auto first = std::ranges::find_if(runs, is_touched);
  if (first == runs.end()) return;
  const trace::Allocation& allocation = trace.allocations[main->effect.target];
  const uint64_t offset = first->begin * element_bytes;
  if (offset + array_bytes() > allocation.bytes) return;
  const auto starts_there = [&](size_t index) {
    return trace.calls[index].source == allocation.address + offset;
  };
  if (std::find_if(runs.rbegin(), runs.rend(), is_touched)->end == first->begin + elements ||
      (calls[kDownload].size() == 1 && starts_there(calls[kDownload].front())))
    origin = first->begin;
}

const trace::Fault* Reading::fatal_fault() const {
  for (const trace::Launch& launch : trace.launches) {
    const auto fault = std::ranges::find(launch.faults, true, &trace::Fault::fatal);
    if (fault != launch.faults.end()) return &*fault;
  }
  return nullptr;
}

const Call* Reading::overrunning_copy() const {
  const auto found = std::ranges::find(trace.calls, trace::Refusal::Overrun, &Call::refusal);
  return found == trace.calls.end() ? nullptr : &*found;
}

bool Reading::gave_up() const {
  const ProcessOutcome& outcome = run.outcome;
  return outcome.ending == Ending::Exited
             ? outcome.status != 0
             : outcome.ending == Ending::Signalled && outcome.status == SIGABRT;
}

bool Reading::is_whole() const {
  return main && !rejected && !fatal_fault() && !overrunning_copy() && trace.endless.empty() &&
         (run.outcome.succeeded() || gave_up());
}

}  // namespace warpmark::benchmark
