#pragma once

#include "gpu/vgpu/run/state.hpp"

/// Each thread has its own call stack, so lanes may call and return independently.
namespace warpmark::vgpu {

std::byte* current_frame(Warp& warp, unsigned lane);

/// These return the operation at which the lane goes on.
uint32_t enter_function(Warp& warp, const Op& call, unsigned lane);
uint32_t leave_function(Warp& warp, unsigned lane);

}  // namespace warpmark::vgpu
