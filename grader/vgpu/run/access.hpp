#pragma once

#include <array>

#include "vgpu/run/state.hpp"

/// From a warp's addresses to the bytes behind them, with bounds enforced and traffic counted.
namespace warpmark::vgpu {

using LanePointers = std::array<std::byte*, kLanes>;

/// The general way: any space, any pattern. A lane that overruns an allocation a little is
/// recorded and pointed at dummy bytes; any other stray access aborts the kernel.
void resolve(Warp& warp, const Op& op, Mask active, LanePointers& pointers);

/// The bytes behind a generic address, or null; nothing is counted.
std::byte* peek(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes);

/// The fast way, for leading lanes that access consecutive global memory in the region that the
/// operation used last. Returns the first lane's bytes, or null to take the general way.
template <uint64_t kBytes>
std::byte* resolve_consecutive(Warp& warp, const Op& op, Mask active) {
  OpCounts& counts = warp.worker->counts[op.index];
  if (!counts.footprint || (active & (active + 1)) != 0) return nullptr;
  const auto* addresses = warp.lanes<uint64_t>(op.slots[0]);
  const uint64_t lanes = std::countr_one(active);
  uint64_t strays = 0;
  const auto find_strays = [&](uint64_t count) {
    for (uint64_t lane = 0; lane < count; ++lane)
      strays |= (addresses[lane] - lane * kBytes) ^ addresses[0];
  };
  if (lanes == kLanes) {
    find_strays(kLanes);
  } else {
    find_strays(lanes);
  }
  const uint64_t begin = addresses[0] + op.immediate;
  const uint64_t end = begin + lanes * kBytes;
  Footprint& footprint = *counts.footprint;
  if (strays != 0 || begin % kBytes != 0 || !footprint.region.covers(begin, lanes * kBytes))
    return nullptr;

  counts.sectors += (end + kSectorBytes - 1) / kSectorBytes - begin / kSectorBytes;
  (op.access == AccessKind::Load ? footprint.read : footprint.written).include(begin, end);
  std::byte* const data = footprint.region.at(begin);
  if (op.access == AccessKind::Load) {
    // A grid-stride loop jumps further than the CPU's own prefetcher follows.
    constexpr uint64_t kTripsAhead = 4;
    const uint64_t ahead =
        reinterpret_cast<uint64_t>(data) + (begin - counts.last_address) * kTripsAhead;
    for (uint64_t line = 0; line < lanes * kBytes; line += 64) {
      __builtin_prefetch(std::bit_cast<const void*>(ahead + line));
    }
    counts.last_address = begin;
  }
  return data;
}

}  // namespace warpmark::vgpu
