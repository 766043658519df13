#pragma once

#include "gpu/vgpu/runtime/device.hpp"

namespace warpmark::vgpu {

/// Refuses a launch that is beyond a limit of the GPU, and reports which one.
bool check_limits(Exchange& x, const Grid& grid);

}  // namespace warpmark::vgpu
