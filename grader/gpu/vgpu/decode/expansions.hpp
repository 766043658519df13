#pragma once

#include "gpu/vgpu/decode/registers.hpp"
#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// An expansion is the machine code that one instruction of PTX becomes.
struct Expansion {
  Cost cost;
  /// Its result can be used after so many cycles.
  double latency = 0;
  /// It contains a branch, so the assembler moves nothing across it.
  bool branches = false;
};

/// The notes are those of the operation that stands for the instruction.
Expansion expansion_of(const ptx::Instruction& instruction, const Op& op, const OpNotes& notes,
                       const std::vector<RegisterUse>& uses);

}  // namespace warpmark::vgpu
