#pragma once

#include "gpu/vgpu/decode/flow.hpp"

namespace warpmark::vgpu {

struct RegisterUse {
  /// `home` is the register whose storage this one shares; most live within one basic block only.
  size_t home = 0;
  /// The value is `read` by anything but a move, and `decides` if it leads to a comparison.
  bool read = false;
  bool computed_with = false;
  bool decides = false;
  /// The value has at least this many trailing zero bits, counted up to 4.
  int zero_bits = 4;
};

std::vector<RegisterUse> study_registers(const ptx::Function& function, const Flow& flow);

}  // namespace warpmark::vgpu
