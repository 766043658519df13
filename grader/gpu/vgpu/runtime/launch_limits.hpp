#pragma once

#include "gpu/vgpu/runtime/device.hpp"

namespace warpmark::vgpu {

/// Returns false, having refused and reported the launch, if it exceeds a limit of the GPU.
bool check_limits(Exchange& x, const Grid& grid);

}  // namespace warpmark::vgpu
