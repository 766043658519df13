#pragma once

#include "gpu/vgpu/decode/flow.hpp"

namespace warpmark::vgpu {

/// The registers that some way from the function's start reads before it writes them. A local
/// variable without a start value ends up as one, and so do many that no thread reads unwritten.
std::vector<size_t> find_unset_registers(const ptx::Function& function, const Flow& flow);

}  // namespace warpmark::vgpu
