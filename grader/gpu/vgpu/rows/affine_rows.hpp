#pragma once

#include "gpu/vgpu/rows/table.hpp"

namespace warpmark::vgpu {

/// Replaces the operation's handler by one that keeps affine forms and falls back on the row's.
void make_affine(const std::string& key, const Row& row, Op& op);

void spread_register(Warp& warp, const Op& op, Mask active);

}  // namespace warpmark::vgpu
