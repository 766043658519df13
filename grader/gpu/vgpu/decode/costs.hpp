#pragma once

#include "gpu/vgpu/decode/registers.hpp"
#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// An instruction was decoded into the operations from `first` up to `end`.
struct Decoded {
  const ptx::Instruction* instruction = nullptr;
  uint32_t first = 0;
  uint32_t end = 0;
};

/// Estimates what the assembler makes of a function, and puts each instruction's cost on one of its
/// operations. Each block of the flow lists its instructions, with a guarded branch as the last.
void estimate_costs(const ptx::Function& function, const Flow& flow,
                    const std::vector<std::vector<Decoded>>& blocks,
                    const std::vector<RegisterUse>& uses, Kernel& kernel);

}  // namespace warpmark::vgpu
