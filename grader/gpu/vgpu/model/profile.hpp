#pragma once

#include "gpu/trace/profile.hpp"
#include "gpu/vgpu/model/timing.hpp"

namespace warpmark::vgpu {

/// The launch's counters, in all and for each source line, with what the model makes of them.
trace::Profile profile_of(const Gpu& gpu, const Grid& grid, const Execution& execution,
                          const Work& work, const Estimate& estimate);

}  // namespace warpmark::vgpu
