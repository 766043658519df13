#include "gpu/vgpu/rows/products.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gpu/vgpu/rows/half.hpp"
#include "gpu/vgpu/rows/lanewise.hpp"

namespace warpmark::vgpu {
namespace {

constexpr unsigned kSideOfTile = Fragment::kLinesOfTile;

template <class Number>
using Matrix = std::array<std::array<Number, Fragment::kLongestSide>, Fragment::kLongestSide>;

/// This has no branch and no table, so that it is vectorised.
float widened_half(u16 half) {
  constexpr u32 kLeastNormal = 0x0400;
  constexpr u32 kInfinity = 0x7C00;
  constexpr u32 kBias = (127 - 15) << 23;
  const u32 size = half & 0x7FFFU;
  const u32 normal = (size << 13) + kBias + (kBias & all_or_none(size >= kInfinity));
  const u32 tiny = std::bit_cast<u32>(static_cast<float>(static_cast<s32>(size)) * 0x1p-24F);
  const u32 is_tiny = all_or_none(size < kLeastNormal);
  return std::bit_cast<float>((tiny & is_tiny) | (normal & ~is_tiny) | (half & 0x8000U) << 16);
}

/// Calls `visit(element, index)` for the elements of a tile, which are numbered line by line.
template <class T, unsigned kRun, class Visit>
void visit_tile(const Warp& warp, const Fragment& fragment, size_t tile, Visit visit) {
  if constexpr (kRun == 2 && sizeof(T) >= 4) {
    T* const even = warp.lanes<T>(fragment.registers[2 * tile]);
    T* const odd = warp.lanes<T>(fragment.registers[2 * tile + 1]);
    WARPMARK_VECTOR_LOOP
    for (size_t lane = 0; lane < kLanes; ++lane) {
      visit(even[lane], 2 * lane);
      visit(odd[lane], 2 * lane + 1);
    }
  } else {
    T* const elements = warp.lanes<T>(fragment.registers[tile]);
    WARPMARK_VECTOR_LOOP
    for (size_t index = 0; index < size_t{kLanes} * kRun; ++index) visit(elements[index], index);
  }
}

template <class T, unsigned kRun, class Number, class Widen>
void read_tiles(const Warp& warp, const Fragment& fragment, bool transposes, Matrix<Number>& matrix,
                Widen widen) {
  constexpr size_t kWidth = size_t{Fragment::kLanesOfLine} * kRun;
  for (size_t number = 0; const Fragment::Tile tile : fragment.tiles) {
    std::array<Number, kSideOfTile * kWidth> dense;
    visit_tile<T, kRun>(warp, fragment, number++, [&](T element, size_t index) {
      dense[index] = static_cast<Number>(widen(element));
    });
    if (transposes) {
      for (size_t at = 0; at < kWidth; ++at) {
        WARPMARK_UNROLLED
        for (size_t line = 0; line < kSideOfTile; ++line)
          matrix[tile.position + at][tile.line + line] = dense[line * kWidth + at];
      }
      continue;
    }
    WARPMARK_UNROLLED
    for (size_t line = 0; line < kSideOfTile; ++line)
      std::memcpy(&matrix[tile.line + line][tile.position], &dense[line * kWidth],
                  kWidth * sizeof(Number));
  }
}

template <class T, class Number, class Narrow>
void write_tiles(const Warp& warp, const Fragment& fragment, const Matrix<Number>& matrix,
                 Narrow narrow) {
  for (size_t number = 0; const Fragment::Tile tile : fragment.tiles) {
    std::array<Number, size_t{kSideOfTile} * kSideOfTile> dense;
    WARPMARK_UNROLLED
    for (size_t line = 0; line < kSideOfTile; ++line)
      std::memcpy(&dense[line * kSideOfTile], &matrix[tile.line + line][tile.position],
                  kSideOfTile * sizeof(Number));
    visit_tile<T, 2>(warp, fragment, number++, [&](T& element, size_t index) {
      element = static_cast<T>(narrow(dense[index]));
    });
  }
}

WARPMARK_WIDEST void unpack(const Warp& warp, const Fragment& of, bool transposes,
                            Matrix<float>& matrix) {
  constexpr u32 kTf32Bits = 0xFFFFE000;
  switch (of.format) {
    case Fragment::Half:
      return read_tiles<u16, 2>(warp, of, transposes, matrix,
                                [](u16 bits) { return widened_half(bits); });
    case Fragment::BrainFloat:
      return read_tiles<u16, 2>(warp, of, transposes, matrix,
                                [](u32 bits) { return std::bit_cast<float>(bits << 16); });
    case Fragment::Tf32:
      return read_tiles<u32, 1>(warp, of, transposes, matrix,
                                [](u32 bits) { return std::bit_cast<float>(bits & kTf32Bits); });
    case Fragment::Single:
      return read_tiles<float, 2>(warp, of, transposes, matrix, std::identity{});
    default:
      return read_tiles<u8, 4>(warp, of, transposes, matrix, [&](u8 bits) {
        return widen_quarter(bits, of.format == Fragment::E4M3 ? kE4M3 : kE5M2);
      });
  }
}

void unpack(const Warp& warp, const Fragment& of, bool transposes, Matrix<double>& matrix) {
  const std::identity same;
  if (of.format == Fragment::S8) return read_tiles<s8, 4>(warp, of, transposes, matrix, same);
  if (of.format == Fragment::U8) return read_tiles<u8, 4>(warp, of, transposes, matrix, same);
  if (of.format == Fragment::S32) return read_tiles<s32, 2>(warp, of, transposes, matrix, same);
  if (of.run == 1) return read_tiles<double, 1>(warp, of, transposes, matrix, same);
  read_tiles<double, 2>(warp, of, transposes, matrix, same);
}

WARPMARK_WIDEST void pack(const Warp& warp, const MatrixProduct& product,
                          const Matrix<float>& sums) {
  if (product.d.format == Fragment::Single)
    return write_tiles<float>(warp, product.d, sums, std::identity{});
  write_tiles<u16>(warp, product.d, sums, [](float sum) { return narrow_to_half(sum, kHalf); });
}

void pack(const Warp& warp, const MatrixProduct& product, const Matrix<double>& sums) {
  if (product.d.format == Fragment::Double)
    return write_tiles<double>(warp, product.d, sums, std::identity{});
  write_tiles<s32>(warp, product.d, sums, [&](double sum) {
    return std::llround(product.saturates ? std::clamp<double>(sum, INT32_MIN, INT32_MAX) : sum);
  });
}

template <class Number>
struct Matrices {
  alignas(64) Matrix<Number> left;
  Matrix<Number> right;
  Matrix<Number> sums;
};

/// The product is made apart and added last, since hardware rounds once for each instruction.
WARPMARK_WIDEST void add_product(Matrices<float>& of, const MatrixProduct& product, float factor) {
  using Row [[gnu::vector_size(kSideOfTile * sizeof(float))]] = float;
  for (size_t top = 0; top < product.d.lines; top += kSideOfTile) {
    for (size_t at = 0; at < product.d.length; at += kSideOfTile) {
      Row sums[kSideOfTile] = {};  // NOLINT(*-avoid-c-arrays): a template would drop the attribute.
      for (size_t k = 0; k < product.a.length; ++k) {
        Row right;
        std::memcpy(&right, &of.right[k][at], sizeof right);
        WARPMARK_UNROLLED
        for (size_t line = 0; line < kSideOfTile; ++line)
          sums[line] += of.left[top + line][k] * right;
      }
      WARPMARK_UNROLLED
      for (size_t line = 0; line < kSideOfTile; ++line) {
        Row sum;
        std::memcpy(&sum, &of.sums[top + line][at], sizeof sum);
        sum += factor * sums[line];
        std::memcpy(&of.sums[top + line][at], &sum, sizeof sum);
      }
    }
  }
}

WARPMARK_VECTORIZED void add_product(Matrices<double>& of, const MatrixProduct& product,
                                     double factor) {
  for (unsigned line = 0; line < product.d.lines; ++line) {
    for (unsigned k = 0; k < product.a.length; ++k) {
      WARPMARK_VECTOR_LOOP
      for (unsigned at = 0; at < product.d.length; ++at)
        of.sums[line][at] = std::fma(factor * of.left[line][k], of.right[k][at], of.sums[line][at]);
    }
  }
}

template <class Number>
void multiply_as(const Warp& warp, const MatrixProduct& product, Number factor, bool adds) {
  thread_local Matrices<Number> of;
  // A result whose lines are columns is computed as the transposed product.
  unpack(warp, product.d.lines_are_rows ? product.a : product.b, false, of.left);
  unpack(warp, product.d.lines_are_rows ? product.b : product.a, true, of.right);
  if (adds) {
    unpack(warp, product.c, false, of.sums);
  } else {
    of.sums = {};
  }
  add_product(of, product, factor);
  pack(warp, product, of.sums);
}

}  // namespace

void multiply_fragments(const Warp& warp, const MatrixProduct& product, double factor, bool adds) {
  if (product.d.format == Fragment::Double || product.d.format == Fragment::S32)
    return multiply_as(warp, product, factor, adds);
  multiply_as(warp, product, static_cast<float>(factor), adds);
}

WARPMARK_WIDEST void transpose_halves(const Warp& warp, Slot target, Slot source) {
  std::array<u16, size_t{kSideOfTile} * kSideOfTile> before;
  std::memcpy(before.data(), warp.lanes<u16>(source), sizeof before);
  u16* const after = warp.lanes<u16>(target);
  for (size_t line = 0; line < kSideOfTile; ++line) {
    WARPMARK_UNROLLED
    for (size_t at = 0; at < kSideOfTile; ++at)
      after[line * kSideOfTile + at] = before[at * kSideOfTile + line];
  }
}

}  // namespace warpmark::vgpu
