#pragma once

#include <vector>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Runs the collective operations at which the groups stand. Since Volta, lanes that have come to
/// the same kind of shuffle or vote in different branches exchange their values all the same.
void run_collectives_together(Warp& warp, std::vector<Group> groups);

}  // namespace warpmark::vgpu
