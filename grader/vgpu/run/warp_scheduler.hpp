#pragma once

#include "vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Runs the warp until its threads have all exited or wait at a barrier, or until its turn is used
/// up; returns whether it was. Of its diverged groups the one furthest behind goes first, so that
/// they meet again.
bool run_warp(Warp& warp);

}  // namespace warpmark::vgpu
