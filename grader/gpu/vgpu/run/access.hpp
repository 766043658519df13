#pragma once

#include <array>

#include "gpu/vgpu/run/state.hpp"

/// Translates a warp's addresses to host pointers, enforcing bounds and counting traffic.
namespace warpmark::vgpu {

using LanePointers = std::array<std::byte*, kLanes>;

/// Movers carry out one kind of access: for lanes that form a pattern, and for any lanes.
struct Movers {
  std::array<Mover, Pattern::kLayouts> by_layout{};
  void (*each_lane)(Warp&, const Op&, Mask, const LanePointers&) = nullptr;
};

/// Returns the handler that carries out the access, also for a gang. An overrun that is small or in
/// on-chip memory is recorded and the kernel goes on; any other stray access aborts the kernel.
Handler access_handler(const Op& op);

/// Counts and announces lanes that lie within one region or shared array. Otherwise it does
/// nothing, and returns a request without data.
Request request_together(Warp& warp, const Op& op, Mask active);

Footprint* find_footprint(Worker& worker, uint64_t address);

inline uint64_t address_of(const Warp& warp, const Op& op, unsigned lane) {
  if (!op.narrow_address) return warp.lanes<uint64_t>(op.slots[0])[lane] + op.immediate;
  return static_cast<uint32_t>(warp.lanes<uint32_t>(op.slots[0])[lane] + op.immediate);
}

/// Lanes can share a pattern only within one 2^kStretchBits-byte stretch of a region.
inline constexpr unsigned kStretchBits = 30;

}  // namespace warpmark::vgpu
