#pragma once

#include "gpu/vgpu/decode/flow.hpp"

namespace warpmark::vgpu {

/// Returns the registers that some path reads before it writes them. These include uninitialised
/// local variables, but also many registers that no thread actually reads unwritten.
std::vector<size_t> find_unset_registers(const ptx::Function& function, const Flow& flow);

}  // namespace warpmark::vgpu
