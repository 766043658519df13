#pragma once

#include "gpu/vgpu/fragment.hpp"
#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Computes d = factor * a * b + c, or leaves c out.
void multiply_fragments(const Warp& warp, const MatrixProduct& product, double factor, bool adds);
/// Transposes the 8 x 8 halves that a register holds.
void transpose_halves(const Warp& warp, Slot target, Slot source);

}  // namespace warpmark::vgpu
