#pragma once

#include "gpu/vgpu/run/access.hpp"

/// This is the slow path of an access, which takes any addresses and names the stray ones.
namespace warpmark::vgpu {

void resolve_lanes(Warp& warp, const Op& op, Mask active, LanePointers& pointers);

/// Returns the bytes at a generic address, or null, without counting an access.
std::byte* peek(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes);

}  // namespace warpmark::vgpu
