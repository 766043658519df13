#pragma once

#include "gpu/vgpu/rows/table.hpp"

namespace warpmark::vgpu {

/// Turns an operation that has just got the row's handler into one that keeps the affine forms of
/// its registers, and falls back on that handler.
void make_affine(const std::string& key, const Row& row, Op& op);

/// Fills in the lanes of the register in the first slot.
void spread_register(Warp& warp, const Op& op, Mask active);

}  // namespace warpmark::vgpu
