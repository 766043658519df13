#pragma once

#include <array>
#include <utility>

#include "vgpu/run/state.hpp"

/// From a warp's addresses to the bytes behind them, with bounds enforced and traffic counted.
namespace warpmark::vgpu {

using LanePointers = std::array<std::byte*, kLanes>;

/// The general way: any space, any addresses. A lane that overruns an array a little is recorded,
/// and the kernel goes on; any other stray access aborts it.
void resolve(Warp& warp, const Op& op, Mask active, LanePointers& pointers);

/// The bytes behind a generic address, or null; nothing is counted.
std::byte* peek(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes);

/// Null if the lanes lie too far apart to have a pattern.
Pattern* find_pattern(const Warp& warp, const Op& op, Mask active);
/// Null unless a live region holds the address.
Footprint* find_footprint(Worker& worker, uint64_t address);
/// Shows the request to the samples and the observers.
void announce(Warp& warp, const Op& op, const Request& request, uint64_t waste);

inline uint64_t address_of(const Warp& warp, const Op& op, unsigned lane) {
  if (!op.narrow_address) return warp.lanes<uint64_t>(op.slots[0])[lane] + op.immediate;
  return static_cast<uint32_t>(warp.lanes<uint32_t>(op.slots[0])[lane] + op.immediate);
}

inline uint32_t size_of(const Warp& warp, const OnChipArray& shared_array) {
  return shared_array.bytes > 0 ? shared_array.bytes : warp.grid().dynamic_shared_bytes;
}

template <class Address>
bool follows(const Address* addresses, const Pattern& pattern) {
  const Address lead = addresses[first_lane(pattern.lanes)];
  const auto stray = [&](unsigned lane) {
    return (addresses[lane] - lead) ^ static_cast<Address>(pattern.deltas[lane]);
  };
  Address strays = 0;
  if (pattern.lanes == kAllLanes) {
    WARPMARK_INDEPENDENT_LANES
    for (unsigned lane = 0; lane < kLanes; ++lane) strays |= stray(lane);
  } else {
    WARPMARK_INDEPENDENT_LANES
    for (unsigned lane = 0; lane < kLanes; ++lane)
      strays |= stray(lane) & -static_cast<Address>((pattern.lanes & kLaneBits[lane]) != 0);
  }
  return strays == 0;
}

inline Request request_shared(Warp& warp, const Op& op, Pattern& pattern, uint64_t address) {
  const std::vector<OnChipArray>& arrays = warp.kernel().shared_arrays;
  const size_t index = OnChipArray::index_at(address);
  if (index >= arrays.size()) return {};
  const uint64_t offset = address - OnChipArray::tag(index);
  const auto within = static_cast<int64_t>(offset - arrays[index].offset);
  if (within + pattern.begin < 0 || within + pattern.end > size_of(warp, arrays[index])) return {};

  const Pattern::Counts& cost = pattern.in_shared(offset);
  OpCounts& counts = warp.worker->counts[op.index];
  ++counts.shared_requests;
  counts.shared_passes += cost.passes;
  counts.bank_conflicts += cost.conflicts;
  const Request request{nullptr, offset, warp.block->shared.data() + offset, &pattern};
  if (warp.block->sampled || !warp.worker->observers.empty())
    announce(warp, op, request, cost.conflicts);
  return request;
}

inline Request request_global(Warp& warp, const Op& op, Pattern& pattern, uint64_t address) {
  OpMemo& memo = warp.worker->memos[op.index];
  const uint64_t begin = address + pattern.begin;
  const uint64_t end = address + pattern.end;
  if (!memo.footprint || !memo.footprint->region.covers(begin, end - begin)) {
    memo.footprint = find_footprint(*warp.worker, address);
    if (!memo.footprint || !memo.footprint->region.covers(begin, end - begin)) return {};
  }
  Footprint& footprint = *memo.footprint;
  const Request request{&footprint.region, address - footprint.region.address,
                        footprint.region.at(address), &pattern};
  if (op.access != AccessKind::Store) footprint.read.include(begin, end);
  if (op.access != AccessKind::Load) footprint.written.include(begin, end);
  if (op.access == AccessKind::Atomic) footprint.updated.include(begin, end);
  if (op.space == ptx::Space::Const) return request;

  const Pattern::Counts& cost = pattern.in_global(address);
  OpCounts& counts = warp.worker->counts[op.index];
  ++counts.global_requests;
  counts.sectors += cost.sectors;
  counts.ideal_sectors += pattern.ideal_sectors;
  counts.cache_lines += cost.cache_lines;
  if (op.access == AccessKind::Load && pattern.consecutive) {
    // A grid-stride loop jumps further than the CPU's own prefetcher follows.
    constexpr uint64_t kTripsAhead = 4;
    const uint64_t ahead = reinterpret_cast<uint64_t>(request.data) +
                           (address - std::exchange(memo.address, address)) * kTripsAhead;
    for (uint64_t line = 0; line < end - begin; line += 64)
      __builtin_prefetch(std::bit_cast<const void*>(ahead + line));
  }
  if (warp.block->sampled || !warp.worker->observers.empty())
    announce(warp, op, request, cost.sectors - pattern.ideal_sectors);
  return request;
}

/// The fast way, for lanes that all stay within one region or one shared array. For any others it
/// does nothing and gives a request without data.
inline Request resolve_together(Warp& warp, const Op& op, Mask active) {
  if (op.space == ptx::Space::Local || op.space == ptx::Space::Param) return {};
  Pattern*& pattern = warp.worker->memos[op.index].pattern;
  const bool repeats = pattern && pattern->lanes == active && pattern->bytes == op.bytes &&
                       (op.narrow_address ? follows(warp.lanes<uint32_t>(op.slots[0]), *pattern)
                                          : follows(warp.lanes<uint64_t>(op.slots[0]), *pattern));
  if (!repeats) pattern = find_pattern(warp, op, active);
  const uint64_t address = address_of(warp, op, first_lane(active));
  if (!pattern || !pattern->aligned || (address & (op.bytes - 1)) != 0) return {};
  if (op.space == ptx::Space::Shared) return request_shared(warp, op, *pattern, address);
  if (op.space == ptx::Space::Generic && address - kSharedWindow < kWindowBytes)
    return request_shared(warp, op, *pattern, address - kSharedWindow);
  return request_global(warp, op, *pattern, address);
}

}  // namespace warpmark::vgpu
