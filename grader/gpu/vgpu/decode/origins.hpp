#pragma once

#include "gpu/vgpu/decode/registers.hpp"

namespace warpmark::vgpu {

/// Fills in what follows for each register from the instructions that write it.
void find_origins(const ptx::Function& function, std::vector<RegisterUse>& uses);

/// Returns whether the instruction adds a number in place, as a loop does to its counter.
bool is_step(const ptx::Instruction& instruction);

}  // namespace warpmark::vgpu
