#pragma once

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Gives the warp a turn, and returns whether it used up its time slice. The group that is furthest
/// behind goes first, so that diverged lanes reconverge.
bool run_warp(Warp& warp);

}  // namespace warpmark::vgpu
