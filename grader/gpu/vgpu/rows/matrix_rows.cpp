// These rows are the steps into which decode/matrices.cpp cuts the instructions of tensor cores.
#include <fmt/format.h>

#include "gpu/vgpu/fragment.hpp"
#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/rows/products.hpp"
#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

void multiply_matrices(Warp& warp, const Op& op, Mask /*active*/) {
  multiply_fragments(warp, warp.kernel().detail_of<MatrixProduct>(op), 1, true);
}

void transpose_tile(Warp& warp, const Op& op, Mask /*active*/) {
  transpose_halves(warp, op.slots[0], op.slots[1]);
}

/// Gives each lane the address of its word in the tile whose number is the immediate. Eight lanes
/// for each tile hold the addresses of its lines.
void address_in_tile(Warp& warp, const Op& op, Mask /*active*/) {
  const u64* const lines = warp.lanes<u64>(op.slots[1]) + op.immediate * Fragment::kLinesOfTile;
  u64* const words = warp.lanes<u64>(op.slots[0]);
  for (unsigned lane = 0; lane < kLanes; ++lane)
    words[lane] =
        lines[lane / Fragment::kLanesOfLine] + lane % Fragment::kLanesOfLine * sizeof(u32);
}

void expect_aligned_lines(Warp& warp, const Op& op, Mask active) {
  constexpr Mask kFirstOfEachLine = 0x11111111;
  constexpr u64 kLineAlignment = 16;
  for (const unsigned lane : LanesOf{active & kFirstOfEachLine}) {
    const u64 past = warp.lanes<u64>(op.slots[0])[lane] % kLineAlignment;
    if (past == 0) continue;
    abort_kernel(
        warp, op, lane, trace::Fault::Misaligned,
        fmt::format("moved a row of a matrix that starts {} bytes past a multiple of 16", past),
        "Each row that the tensor cores load must start at a multiple of 16 bytes. Align "
        "the array, and pad its rows by a multiple of 16 bytes, which is 8 halves.");
  }
}

void expect_whole_warp(Warp& warp, const Op& op, Mask active) {
  if (active == kAllLanes) return;
  abort_kernel(
      warp, op, first_lane(active), trace::Fault::InvalidLane,
      fmt::format("used the tensor cores with {} of its warp's 32 lanes", std::popcount(active)),
      "All 32 lanes hold a part of each fragment. Launch whole warps, and let a condition "
      "around these calls depend on the warp alone.");
}

}  // namespace

void add_matrix_rows(RowTable& table) {
  add_row(table, "_multiply_matrices", "", multiply_matrices, {}, Unit::Tensor);
  add_row(table, "_transpose_tile", "", transpose_tile, {}, Unit::Integer);
  add_row(table, "_address_in_tile", "", address_in_tile, {}, Unit::Free);
  add_row(table, "_aligned_lines", "", expect_aligned_lines, {}, Unit::Free);
  add_row(table, "_whole_warp", "", expect_whole_warp, {}, Unit::Free);
  Rows{table, "", Unit::Free}("_lane_address", [](u64 base, u32 lane, u64 per_line, u64 per_lane) {
    return base + lane / Fragment::kLanesOfLine * per_line +
           lane % Fragment::kLanesOfLine * per_lane;
  });
}

}  // namespace warpmark::vgpu
