// These rows are the steps into which decode/matrices.cpp cuts the instructions of tensor cores.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gpu/vgpu/fragment.hpp"
#include "gpu/vgpu/rows/half.hpp"
#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

using Matrix = std::array<std::array<double, Fragment::kLongestSide>, Fragment::kLongestSide>;

double widened_half(u16 bits) {
  static const std::vector<float> values = [] {
    std::vector<float> all(size_t{1} << 16);
    for (size_t i = 0; i < all.size(); ++i)
      all[i] = static_cast<float>(widen_half(static_cast<u16>(i), kHalf));
    return all;
  }();
  return values[bits];
}

/// Calls `visit(element, line, position)` with a reference to each element, as a T.
template <class T, class Visit>
void visit_elements(const Warp& warp, const Fragment& fragment, Visit visit) {
  constexpr size_t kInRegister = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
  size_t index = 0;
  for (const Fragment::Tile& tile : fragment.tiles) {
    for (unsigned step = 0; step < fragment.run; ++step, ++index) {
      T* const elements =
          warp.lanes<T>(fragment.registers[index / kInRegister]) + index % kInRegister;
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        visit(elements[lane * kInRegister], tile.line + lane / Fragment::kLanesOfLine,
              tile.position + lane % Fragment::kLanesOfLine * fragment.run + step);
      }
    }
  }
}

void unpack(const Warp& warp, const Fragment& fragment, bool transposes, Matrix& matrix) {
  const auto read = [&]<class T>(T /*type*/, auto widen) {
    visit_elements<T>(warp, fragment, [&](T element, unsigned line, unsigned position) {
      (transposes ? matrix[position][line] : matrix[line][position]) = widen(element);
    });
  };
  constexpr u32 kTf32Bits = 0xFFFFE000;
  const auto as_it_is = [](auto value) { return static_cast<double>(value); };
  switch (fragment.format) {
    case Fragment::Half: return read(u16{}, widened_half);
    case Fragment::BrainFloat:
      return read(u16{}, [](u32 bits) { return std::bit_cast<float>(bits << 16); });
    case Fragment::Tf32:
      return read(u32{}, [](u32 bits) { return std::bit_cast<float>(bits & kTf32Bits); });
    case Fragment::Single: return read(float{}, as_it_is);
    case Fragment::Double: return read(double{}, as_it_is);
    case Fragment::E4M3: return read(u8{}, [](u8 bits) { return widen_quarter(bits, kE4M3); });
    case Fragment::E5M2: return read(u8{}, [](u8 bits) { return widen_quarter(bits, kE5M2); });
    case Fragment::S8: return read(s8{}, as_it_is);
    case Fragment::U8: return read(u8{}, as_it_is);
    case Fragment::S32: return read(s32{}, as_it_is);
  }
}

void pack(const Warp& warp, const MatrixProduct& product, const Matrix& sums) {
  const auto write = [&]<class T>(T /*type*/, auto narrow) {
    visit_elements<T>(warp, product.d, [&](T& element, unsigned line, unsigned position) {
      element = static_cast<T>(narrow(sums[line][position]));
    });
  };
  switch (product.d.format) {
    case Fragment::Half: return write(u16{}, [](double sum) { return narrow_to_half(sum, kHalf); });
    case Fragment::Single: return write(float{}, std::identity{});
    case Fragment::Double: return write(double{}, std::identity{});
    default:
      return write(s32{}, [&](double sum) {
        return std::llround(product.saturates ? std::clamp<double>(sum, INT32_MIN, INT32_MAX)
                                              : sum);
      });
  }
}

WARPMARK_VECTORIZED void add_product(const Matrix& left, const Matrix& right,
                                     const MatrixProduct& product, Matrix& sums) {
  for (unsigned line = 0; line < product.d.lines; ++line) {
    for (unsigned k = 0; k < product.a.length; ++k) {
      WARPMARK_VECTOR_LOOP
      for (unsigned at = 0; at < product.d.length; ++at)
        sums[line][at] = std::fma(left[line][k], right[k][at], sums[line][at]);
    }
  }
}

void multiply_matrices(Warp& warp, const Op& op, Mask /*active*/) {
  const auto& product = warp.kernel().detail_of<MatrixProduct>(op);
  thread_local Matrix left;
  thread_local Matrix right;
  thread_local Matrix sums;
  // A result whose lines are columns is computed as the transposed product.
  unpack(warp, product.d.lines_are_rows ? product.a : product.b, false, left);
  unpack(warp, product.d.lines_are_rows ? product.b : product.a, true, right);
  unpack(warp, product.c, false, sums);
  add_product(left, right, product, sums);
  pack(warp, product, sums);
}

void transpose_tile(Warp& warp, const Op& op, Mask /*active*/) {
  constexpr unsigned kSide = Fragment::kLinesOfTile;
  std::array<u16, size_t{kSide} * kSide> before{};
  std::memcpy(before.data(), warp.lanes<u16>(op.slots[1]), sizeof before);
  u16* const after = warp.lanes<u16>(op.slots[0]);
  for (unsigned i = 0; i < before.size(); ++i) after[i] = before[i % kSide * kSide + i / kSide];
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
