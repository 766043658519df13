#include "vgpu/analyses/conflicts.hpp"

#include <fmt/format.h>

#include <cstring>

#include "vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

using trace::Fault;

const char* verb_of(const Op& op) {
  constexpr std::array kVerbs{"read", "wrote", "atomically updated"};
  return kVerbs.at(static_cast<size_t>(op.access));
}

}  // namespace

Conflicts::Conflicts(const Kernel& kernel)
    : kernel_(kernel),
      synchronises_by_hand_(kernel.has_fences || std::ranges::any_of(kernel.ops, &Op::polls)),
      has_raced_enough_(kernel.ops.size()) {}

/// The first guess of a compare-and-swap loop, and `if (x > *max) atomicMax(max, x)`, are right
/// whatever they read.
bool Conflicts::is_check_before_update(uint32_t load, uint32_t update) const {
  if (kernel_.ops[load].access != AccessKind::Load) return false;
  const AccessNotes::Update kind = kernel_.notes[update].access.update;
  return kind == AccessNotes::CompareAndSwap ||
         (kind == AccessNotes::Monotone && kernel_.notes[load].access.decides && load < update);
}

std::optional<Fault::Kind> Conflicts::judge(uint32_t earlier_op, uint32_t later_op,
                                            bool same_warp) const {
  const Sharing earlier = kernel_.notes[earlier_op].access.sharing;
  const Sharing later = kernel_.notes[later_op].access.sharing;
  if (earlier == Sharing::Plain || later == Sharing::Plain) {
    if (is_check_before_update(earlier_op, later_op) ||
        is_check_before_update(later_op, earlier_op))
      return std::nullopt;
    return Fault::DataRace;
  }
  if (earlier == Sharing::Atomic || later == Sharing::Atomic || synchronises_by_hand_)
    return std::nullopt;
  // Volatile data with nothing to order it. In step, only one instruction's lanes can collide.
  return same_warp && earlier_op != later_op ? Fault::LockStep : Fault::DataRace;
}

void Conflicts::report(Fault::Kind kind, const Moment& earlier, uint32_t earlier_op, Warp& warp,
                       const Op& op, const Request& request, unsigned lane) {
  const uint64_t block = warp.block->number;
  record_fault(warp, lane, {op.index, kind, earlier_op}, [&] {
    const Op& other = kernel_.ops[earlier_op];
    const bool both_store = op.access == AccessKind::Store && other.access == AccessKind::Store;
    return fmt::format("{} {} {}, and {} {} {}, with nothing to order the two",
                       name_thread(warp.grid(), block, warp.first_thread + lane), verb_of(op),
                       name_element(kernel_, op, request.region, request.offset_of(lane)),
                       name_thread(warp.grid(), earlier.block, earlier.thread), verb_of(other),
                       both_store ? "another value there" : "it");
  });
  Fault& fault = warp.worker->faults[{op.index, kind, earlier_op}].fault;
  const Fault::Reach reach = earlier.block != block                         ? Fault::Grid
                             : earlier.thread - warp.first_thread >= kLanes ? Fault::Block
                                                                            : Fault::Warp;
  fault.reach = std::max(fault.reach, reach);
  if (kind == Fault::DataRace && fault.count > Fault::kMostCounted)
    has_raced_enough_[op.index] = has_raced_enough_[earlier_op] = 1;
}

bool stores_same_value(const Warp& warp, const Op& op, const Request& request, unsigned lane) {
  if (op.access != AccessKind::Store) return false;
  const Pattern& pattern = *request.pattern;
  const size_t element_bytes = op.bytes / op.elements;
  const auto value = [&](size_t element, unsigned of_lane) {
    return warp.frame + op.slots[1 + element] + of_lane * std::max<size_t>(element_bytes, 4);
  };
  unsigned before = lane;
  for (const unsigned other :
       LanesOf{pattern.collisions > 1 ? pattern.lanes & first_lanes(lane) : 0}) {
    if (pattern.deltas[other] == pattern.deltas[lane]) before = other;
  }
  for (size_t element = 0; element < op.elements; ++element) {
    const std::byte* old = before != lane
                               ? value(element, before)
                               : request.data + pattern.deltas[lane] + element * element_bytes;
    if (std::memcmp(old, value(element, lane), element_bytes) != 0) return false;
  }
  return true;
}

}  // namespace warpmark::vgpu
