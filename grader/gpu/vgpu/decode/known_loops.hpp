#pragma once

#include "gpu/vgpu/decode/flow.hpp"

namespace warpmark::vgpu {

/// The assembler unrolls a short loop whole if its counter is a number. For such a loop, this
/// returns the blocks that a thread runs from its start to its end, and otherwise none.
std::vector<size_t> path_through_loop(const ptx::Function& function, const Flow& flow,
                                      size_t start);

}  // namespace warpmark::vgpu
