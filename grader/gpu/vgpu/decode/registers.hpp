#pragma once

#include "gpu/vgpu/decode/flow.hpp"

namespace warpmark::vgpu {

/// What a function does with one of its registers.
struct RegisterUse {
  /// The register whose storage it shares; most live within one basic block only.
  size_t home = 0;
  /// Its value is read, other than to be moved about; is computed with; leads to a comparison.
  bool read = false;
  bool computed_with = false;
  bool decides = false;
  /// It is a multiple of two to this power, up to 4.
  int zero_bits = 4;
  /// It is made of thread indices, parameters and constants only, and has an affine form.
  bool is_affine = false;
};

/// Whether the instruction works on the affine forms of all its operands.
bool is_affine(const ptx::Function& function, const ptx::Instruction& instruction,
               const std::vector<RegisterUse>& uses);

std::vector<RegisterUse> study_registers(const ptx::Function& function, const Flow& flow);

}  // namespace warpmark::vgpu
