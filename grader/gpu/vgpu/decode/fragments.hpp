#pragma once

#include "gpu/vgpu/decode/opcode.hpp"
#include "gpu/vgpu/fragment.hpp"

namespace warpmark::vgpu {

/// A product multiplies m x k elements by k x n.
struct ProductShape {
  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;
};

ProductShape take_shape(Opcode& opcode);

/// Lays out matrix 'a', 'b' or 'c' of a product as a card does, and leaves its registers empty.
Fragment fragment_of(const Opcode& opcode, ProductShape shape, char role, const std::string& type);

}  // namespace warpmark::vgpu
