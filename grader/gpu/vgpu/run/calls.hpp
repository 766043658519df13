#pragma once

#include "gpu/vgpu/run/state.hpp"

/// Each thread has a call stack of its own, so lanes may call and return apart.
namespace warpmark::vgpu {

/// The lane's own frame in its local memory.
std::byte* current_frame(Warp& warp, unsigned lane);

/// These return the operation at which the lane goes on.
uint32_t enter_function(Warp& warp, const Op& call, unsigned lane);
uint32_t leave_function(Warp& warp, unsigned lane);

}  // namespace warpmark::vgpu
