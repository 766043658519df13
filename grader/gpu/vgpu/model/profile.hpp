#pragma once

#include "gpu/trace/profile.hpp"
#include "gpu/vgpu/model/timing.hpp"

namespace warpmark::vgpu {

trace::Profile profile_of(const Gpu& gpu, const Grid& grid, const Execution& execution,
                          const Work& work, const Estimate& estimate);

}  // namespace warpmark::vgpu
