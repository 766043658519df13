#pragma once

#include "gpu/trace/profile.hpp"
#include "gpu/vgpu/model/timing.hpp"

namespace warpmark::vgpu {

trace::Profile profile_of(const Gpu& gpu, const Grid& grid, const Execution& execution,
                          const Work& work, const Estimate& estimate);

/// Counts a grid that a kernel launched as a part of that kernel, as Nsight Compute does.
void add_child_profile(trace::Profile& parent, const trace::Profile& child);

}  // namespace warpmark::vgpu
