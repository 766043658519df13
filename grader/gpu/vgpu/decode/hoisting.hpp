#pragma once

#include "gpu/vgpu/decode/registers.hpp"

namespace warpmark::vgpu {

/// Finds the registers of a kernel that follow from its parameters and constants, with either the
/// block's index or the thread's. These are most of its addresses in shared memory.
void find_hoisted(const ptx::Function& kernel, const Flow& flow, std::vector<RegisterUse>& uses);

}  // namespace warpmark::vgpu
