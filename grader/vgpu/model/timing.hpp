#pragma once

#include "vgpu/model/gpu.hpp"
#include "vgpu/run/execute.hpp"

/// How long things take on the machine, from what they did. Timing never affects execution.
namespace warpmark::vgpu {

/// On the device, for a launch in a queue of launches.
double launch_seconds(const Gpu& gpu, const Grid& grid, const Execution& execution);
double link_seconds(const Gpu& gpu, uint64_t bytes, bool upload, bool pinned);
/// A copy or fill within device memory that moves `bytes` in all.
double device_seconds(const Gpu& gpu, uint64_t bytes);

}  // namespace warpmark::vgpu
