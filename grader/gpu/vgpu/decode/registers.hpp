#pragma once

#include "gpu/vgpu/decode/flow.hpp"
#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// A value may be known to the assembler, be the same for a whole warp, or differ between lanes.
enum class Spread : uint8_t { Known, Uniform, Varying };

struct RegisterUse {
  /// `home` is the register whose storage this one shares; most live within one basic block only.
  size_t home = 0;
  /// The value is `read` by anything but a move, and `decides` if it leads to a comparison.
  bool read = false;
  bool computed_with = false;
  bool decides = false;
  /// The value has at least this many trailing zero bits, counted up to 4. The second count leaves
  /// out the steps that a loop adds to it.
  int zero_bits = 4;
  int zero_bits_at_first = 4;
  Spread spread = Spread::Known;
  /// The register has one value for as long as its thread runs.
  bool is_fixed = true;
  bool is_shared_address = false;
  /// A kernel may read the register before it writes it.
  bool is_unset = false;
  Varies varies = Always;
};

std::vector<RegisterUse> study_registers(const ptx::Function& function, const Flow& flow);

}  // namespace warpmark::vgpu
