#pragma once

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Gives the warp a turn, and returns whether it has run out of patience. Of its diverged groups
/// the one furthest behind goes first, so that they meet again.
bool run_warp(Warp& warp);

}  // namespace warpmark::vgpu
