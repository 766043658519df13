#pragma once

#include <vector>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Since Volta, lanes that reach the same kind of shuffle or vote in different branches still
/// exchange their values, so the groups' collective operations run as one.
void run_collectives_together(Warp& warp, std::vector<Group> groups);

}  // namespace warpmark::vgpu
