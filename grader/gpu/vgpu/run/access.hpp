#pragma once

#include <array>
#include <utility>

#include "gpu/vgpu/run/state.hpp"

/// Translates a warp's addresses to host pointers, enforcing bounds and counting traffic.
namespace warpmark::vgpu {

using LanePointers = std::array<std::byte*, kLanes>;

/// Resolves any space and any addresses. An overrun that is small or in on-chip memory is recorded
/// and the kernel goes on; any other stray access aborts the kernel.
void resolve(Warp& warp, const Op& op, Mask active, LanePointers& pointers);

/// Returns the bytes at a generic address, or null, without counting an access.
std::byte* peek(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes);

/// Returns null if the lanes lie too far apart to have a pattern.
Pattern* find_pattern(const Warp& warp, const Op& op, Mask active);
Footprint* find_footprint(Worker& worker, uint64_t address);
/// These pass the operation's request to the samples and the observers.
void announce(Warp& warp, const Op& op, const Region* region, uint64_t offset);

void announce_stream(Warp& warp, const Op& op);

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

inline std::byte* request_shared(Warp& warp, const Op& op, OpState& state, uint64_t address) {
  Pattern& pattern = *state.pattern;
  const std::vector<OnChipArray>& arrays = warp.kernel().shared_arrays;
  const size_t index = OnChipArray::index_at(address);
  if (index >= arrays.size()) return nullptr;
  const uint64_t offset = address - OnChipArray::tag(index);
  const auto within = static_cast<int64_t>(offset - arrays[index].offset);
  if (within + pattern.begin < 0 || within + pattern.end > size_of(warp, arrays[index]))
    return nullptr;

  const Pattern::Counts& cost = pattern.in_shared(offset);
  ++state.counts.shared_requests;
  state.counts.shared_passes += cost.passes;
  state.counts.bank_conflicts += cost.conflicts;
  if (warp.block->is_watched) announce(warp, op, nullptr, offset);
  return warp.block->shared.data() + offset;
}

/// A grid-stride loop jumps further than the CPU's own prefetcher follows.
inline void prefetch_ahead(OpState& state, const std::byte* data, uint64_t bytes) {
  constexpr uint64_t kTripsAhead = 6;
  const auto address = reinterpret_cast<uint64_t>(data);
  const uint64_t step = address - std::exchange(state.last_data, address);
  for (uint64_t line = 0; line < bytes; line += 64)
    __builtin_prefetch(std::bit_cast<const void*>(address + step * kTripsAhead + line), 0, 2);
}

inline std::byte* request_global(Warp& warp, const Op& op, OpState& state, uint64_t address) {
  Pattern& pattern = *state.pattern;
  const uint64_t begin = address + pattern.begin;
  const uint64_t end = address + pattern.end;
  if (!state.footprint || !state.footprint->region.covers(begin, end - begin)) {
    state.footprint = find_footprint(*warp.worker, address);
    if (!state.footprint || !state.footprint->region.covers(begin, end - begin)) return nullptr;
  }
  Footprint& footprint = *state.footprint;
  std::byte* const data = footprint.region.at(address);
  footprint.include(op.access, begin, end);
  if (op.space == ptx::Space::Const) return data;

  const Pattern::Counts& cost = pattern.in_global(address);
  ++state.counts.global_requests;
  state.counts.sectors += cost.sectors;
  state.counts.ideal_sectors += pattern.ideal_sectors;
  state.counts.cache_lines += cost.cache_lines;
  if (op.access == AccessKind::Load && pattern.consecutive)
    prefetch_ahead(state, data, end - begin);
  if (warp.block->is_watched)
    announce(warp, op, &footprint.region, address - footprint.region.address);
  return data;
}

/// This fast path takes lanes within one region or shared array. Returns the first lane's bytes and
/// leaves the pattern in the operation's state, or returns null if the path does not apply.
inline std::byte* resolve_together(Warp& warp, const Op& op, Mask active) {
  if (op.space == ptx::Space::Local || op.space == ptx::Space::Param) return nullptr;
  OpState& state = warp.states[op.index];
  Pattern*& pattern = state.pattern;
  bool repeats = pattern && pattern->lanes == active && pattern->bytes == op.bytes;
  uint64_t address = 0;
  const Affine& form = warp.form(op.slots[0]);
  if (op.affine_address && repeats && form.holds && pattern->is_even &&
      form.stride == pattern->stride) {
    address = form.base + form.stride * first_lane(active) + op.immediate;
    if (op.narrow_address) address = static_cast<uint32_t>(address);
  } else {
    if (op.affine_address) warp.spread(op.slots[0]);
    repeats = repeats && (op.narrow_address ? follows(warp.lanes<uint32_t>(op.slots[0]), *pattern)
                                            : follows(warp.lanes<uint64_t>(op.slots[0]), *pattern));
    if (!repeats) pattern = find_pattern(warp, op, active);
    address = address_of(warp, op, first_lane(active));
  }
  if (!pattern || !pattern->aligned || (address & (op.bytes - 1)) != 0) return nullptr;
  if (op.space == ptx::Space::Shared) return request_shared(warp, op, state, address);
  if (op.space == ptx::Space::Generic && address - kSharedWindow < kWindowBytes)
    return request_shared(warp, op, state, address - kSharedWindow);
  return request_global(warp, op, state, address);
}

/// This fastest path takes a whole warp on consecutive elements from a cache line's start, in the
/// region that the operation used last. Returns null, with no effect, for any other access.
template <uint64_t kBytes, AccessKind kKind>
std::byte* resolve_stream(Warp& warp, const Op& op) {
  constexpr uint64_t kSpan = kBytes * kLanes;
  OpState& state = warp.states[op.index];
  const Affine& form = warp.form(op.slots[0]);
  const uint64_t address = form.base + op.immediate;
  Footprint* const footprint = state.footprint;
  if (!footprint || !form.holds || form.stride != kBytes || address % kLineBytes != 0 ||
      !footprint->region.covers(address, kSpan))
    return nullptr;
  std::byte* const data = footprint->region.at(address);
  if (kKind == AccessKind::Load) prefetch_ahead(state, data, kSpan);
  (kKind == AccessKind::Load ? footprint->read : footprint->written)
      .include(address, address + kSpan);
  ++state.streamed_requests;
  return data;
}

}  // namespace warpmark::vgpu
