#pragma once

#include <span>

#include "gpu/vgpu/run/state.hpp"

/// A gang is neighbouring whole warps that stand at the same operation, and run each together. The
/// CPU then overlaps their work, and they share the cost of dispatch.
namespace warpmark::vgpu {

/// Runs the warps, in gangs where they can, until each rests or has run `turn` more operations.
void run_in_gangs(std::span<Warp> warps, uint64_t turn);

}  // namespace warpmark::vgpu
