#pragma once

#include "vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Runs the warp until its threads have all exited or wait at a barrier, or for about `slice`
/// operations. Of its diverged groups the one furthest behind goes first, so that they meet again.
void run_warp(Warp& warp, uint64_t slice);

}  // namespace warpmark::vgpu
