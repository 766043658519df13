#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "marking/benchmark/host_places.hpp"
#include "marking/benchmark/trial.hpp"
#include "marking/checks/incidents.hpp"

namespace warpmark::benchmark::array_transfers_kind {
namespace {

using trace::Call;
using trace::CallKind;

/// Tracks the array through copies and launches, split into pieces at every copy boundary.
class Flow {
 public:
  enum State : uint8_t { Unset, Uploaded, Computed };

  explicit Flow(const Reading& reading) : reading_(reading), trace_(reading.trace) {
    const uint64_t begin = reading.origin * reading.element_bytes;
    const uint64_t end = begin + reading.array_bytes();
    std::set<uint64_t> cuts{begin, end};
    for (const Call& call : trace_.calls) {
      if (!moves_data(call)) continue;
      const uint64_t offset = offset_of(device_address(call));
      cuts.insert({std::clamp(offset, begin, end), std::clamp(offset + call.bytes, begin, end)});
    }
    cuts_.assign(cuts.begin(), cuts.end());
    arrived_.assign(cuts_.size() - 1, false);
    was_uploaded_ = arrived_;
    for (size_t i = 0; i < trace_.calls.size(); ++i) follow(i);
  }

  /// Returns the first byte whose result is not downloaded, and whether that byte was uploaded.
  std::optional<std::pair<uint64_t, bool>> first_lost() const {
    const size_t piece = std::ranges::find(arrived_, false) - arrived_.begin();
    return piece == arrived_.size() ? std::nullopt
                                    : std::optional(std::pair<uint64_t, bool>(
                                          cuts_[piece] - cuts_.front(), was_uploaded_[piece]));
  }

 private:
  static bool moves_data(const Call& call) {
    return call.error == 0 && (call.kind == CallKind::Upload || call.kind == CallKind::Download ||
                               call.kind == CallKind::DeviceCopy || call.kind == CallKind::Fill);
  }

  static uint64_t device_address(const Call& call) {
    return call.kind == CallKind::Download ? call.source : call.target;
  }

  uint64_t offset_of(uint64_t address) const {
    const int allocation = trace_.allocation_at(address);
    return allocation < 0 ? 0 : address - trace_.allocations[allocation].address;
  }

  std::vector<State>& states_of(int allocation) {
    return states_.try_emplace(allocation, arrived_.size(), Unset).first->second;
  }

  void follow(size_t index) {
    const Call& call = trace_.calls[index];
    if (call.kind == CallKind::Launch && call.error == 0) return follow_launch(index);
    if (!moves_data(call)) return;
    const uint64_t offset = offset_of(device_address(call));
    std::vector<State>& states = states_of(trace_.allocation_at(device_address(call)));
    const std::vector<State>& sources = states_of(trace_.allocation_at(call.source));
    const bool after_the_work =
        launches_ >= std::min<uint64_t>(reading_.repetitions, reading_.calls[kCompute].size());
    for (size_t piece = std::ranges::lower_bound(cuts_, offset) - cuts_.begin();
         piece < states.size() && cuts_[piece] < offset + call.bytes; ++piece) {
      if (call.kind == CallKind::Upload) states[piece] = Uploaded;
      if (call.kind == CallKind::Fill) states[piece] = Unset;
      if (call.kind == CallKind::DeviceCopy) states[piece] = sources[piece];
      if (call.kind == CallKind::Download && states[piece] == Computed && after_the_work)
        arrived_[piece] = true;
    }
  }

  void follow_launch(size_t index) {
    const trace::Effect& effect = trace_.launches[trace_.calls[index].launch].effect;
    const bool is_work = std::ranges::binary_search(reading_.calls[kCompute], index);
    launches_ += is_work ? 1 : 0;
    if (effect.source < 0) return;
    std::vector<State>& sources = states_of(effect.source);
    std::vector<State>& targets = states_of(effect.target);
    for (size_t piece = 0; piece < sources.size(); ++piece) {
      const State state = sources[piece];
      if (!is_work || state == Unset) {
        targets[piece] = state;
        continue;
      }
      was_uploaded_[piece] = true;
      // With two buffers, the one that was read is now a step behind.
      sources[piece] = Uploaded;
      targets[piece] = Computed;
    }
  }

  const Reading& reading_;
  const trace::Trace& trace_;
  std::vector<uint64_t> cuts_;
  std::map<int, std::vector<State>> states_;
  std::vector<bool> arrived_;
  std::vector<bool> was_uploaded_;
  uint64_t launches_ = 0;
};

bool observe_missing(const Trial& trial, std::vector<Observation>& observations) {
  const Reading& reading = trial.reading();
  const bool no_upload = reading.calls[kUpload].empty();
  if (!no_upload && !reading.calls[kDownload].empty()) return false;
  Observation observation{&trial,
                          "missing-transfer",
                          fmt::format("The array is never copied {}.",
                                      no_upload ? "to the device" : "back to the host"),
                          reading.trace.line_of(reading.trace.calls[reading.main_call]),
                          fmt::format("a copy of {} bytes {} the launches", reading.array_bytes(),
                                      no_upload ? "before" : "after"),
                          "none"};
  if (!no_upload && reading.calls[kUpload].back() > reading.main_call) {
    observation.where = reading.trace.line_of(reading.trace.calls[reading.calls[kUpload].back()]);
    observation.observed = "this copy goes to the device: its target comes first";
  }
  if (const std::string failure = checks::first_failed_call(reading.trace, &observation.where);
      !failure.empty())
    observation.observed = failure;
  // Another fault may have made the program exit before the download.
  if (!no_upload && reading.gave_up()) observation.follows_from = reasons_to_give_up();
  if (trial.judges_timers() || trial.is_large()) observations.push_back(observation);
  return true;
}

void observe_misplaced(const Trial& trial, std::vector<Observation>& observations) {
  const Reading& reading = trial.reading();
  // A small array may have the size of a staging buffer by chance.
  if (!trial.judges_timers() && !trial.is_large()) return;
  // An offset beyond the host's array has already been charged as an overrun.
  if (std::ranges::count(reading.trace.host_faults, trace::HostFault::Overrun,
                         &trace::HostFault::kind) > 0)
    return;
  const std::optional<Misplacement> piece = first_misplaced(reading);
  if (!piece) return;
  const char* way = piece->section == kUpload ? "from" : "to";
  Observation observation{
      &trial,
      "wrong-result",
      fmt::format("The piece from element {} on is copied {} the wrong place on the host.",
                  piece->element, way),
      reading.trace.line_of(*piece->copy),
      fmt::format("a copy {} element {} of the host's array", way, piece->element),
      fmt::format("a copy {} element {}", way, piece->host_element)};
  observation.hint =
      "Add the piece's offset to both pointers. An offset counts elements of the pointer's type.";
  if (piece->may_be_staged) {
    observation.kind = Observation::Undecided;
    observation.message += " That is right if this is a staging buffer of the array's full size.";
  }
  observations.push_back(observation);
}

void observe_lost(const Trial& trial, std::vector<Observation>& observations) {
  const Reading& reading = trial.reading();
  const int target = reading.main->effect.target;
  if (!scales_anything(*reading.main) ||
      reading.trace.allocations[target].kind != trace::MemoryKind::Device)
    return;
  if (reading.trace.allocations[target].bytes < reading.array_bytes()) return;
  const auto lost = Flow(reading).first_lost();
  if (!lost) return observe_misplaced(trial, observations);
  const auto [byte, was_uploaded] = *lost;
  const Section section = was_uploaded ? kDownload : kUpload;
  uint64_t copied = 0;
  bool has_gaps = false;
  for (const size_t index : reading.calls[section]) {
    copied += reading.trace.calls[index].bytes;
    has_gaps |= reading.trace.calls[index].has_gaps;
  }
  // The rows of 2-D copies may interleave, and the trace records only their total size.
  if (has_gaps && copied >= reading.array_bytes()) return;
  const std::string when =
      was_uploaded ? "after the last launch, from the buffer that it wrote" : "before the launches";
  observations.push_back({&trial,
                          "wrong-result",
                          fmt::format("Element {} {}.", byte / reading.element_bytes,
                                      was_uploaded ? "does not come back with its result"
                                                   : "is not on the device when the kernel runs"),
                          reading.trace.line_of(reading.trace.calls[reading.calls[section].back()]),
                          fmt::format("{} bytes copied {}", reading.array_bytes(), when),
                          copied < reading.array_bytes() ? fmt::format("{} bytes", copied)
                                                         : "a copy at another time or place",
                          Observation::Fault,
                          {"missing-transfer"}});
}

void judge(const std::vector<Trial>& trials, std::vector<Observation>& observations) {
  for (const Trial& trial : trials) {
    const Reading& reading = trial.reading();
    const auto refused =
        std::ranges::find(reading.trace.calls, trace::Refusal::WrongDirection, &Call::refusal);
    if (refused != reading.trace.calls.end() && reading.gave_up()) {
      observations.push_back({&trial, "missing-transfer", "A copy of the array is refused.",
                              reading.trace.line_of(*refused),
                              "cudaMemcpy(to, from, bytes, direction)",
                              checks::first_failed_call(reading.trace)});
    } else if (reading.is_whole() && !observe_missing(trial, observations)) {
      observe_lost(trial, observations);
    }
  }
}

const checks::Registration kKind(
    {.name = "array-transfers",
     .description =
         "The whole array is copied to the device before the launches, and back after them.",
     .on_runs = [](const checks::Setup& setup) {
       return make_check(setup, {"missing-transfer", "wrong-result"}, judge);
     }});

}  // namespace
}  // namespace warpmark::benchmark::array_transfers_kind
