#pragma once

#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// Sets AccessNotes::is_undisturbed, which spares the race analysis most loads of a tiled kernel.
void find_undisturbed_accesses(Kernel& kernel);

}  // namespace warpmark::vgpu
