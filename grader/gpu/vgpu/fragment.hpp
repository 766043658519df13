#pragma once

#include <array>
#include <vector>

#include "gpu/vgpu/lanes.hpp"

namespace warpmark::vgpu {

/// A fragment is a matrix in the registers of a whole warp. It is cut into tiles of 8 lines: lanes
/// 4i to 4i + 3 share line i, and each holds `run` neighbouring elements of it.
struct Fragment {
  enum Format : uint8_t { Half, BrainFloat, Tf32, Single, Double, E4M3, E5M2, S8, U8, S32 };
  static constexpr unsigned kLinesOfTile = 8;
  static constexpr unsigned kLanesOfLine = 4;
  static constexpr unsigned kLongestSide = 32;

  struct Tile {
    unsigned line = 0;
    unsigned position = 0;
  };

  Format format = Half;
  unsigned element_bytes = 0;
  unsigned run = 0;
  unsigned lines = 0;
  unsigned length = 0;
  bool lines_are_rows = true;
  /// The tiles stand in the order of the registers.
  std::vector<Tile> tiles;
  std::vector<Slot> registers;

  unsigned register_bytes() const { return element_bytes == 8 ? 8 : 4; }
  size_t registers_of_tile() const { return run * element_bytes / register_bytes(); }
};

/// A product computes d = a * b + c. The lines of `a` are rows, and those of `b` are columns.
struct MatrixProduct {
  Fragment d;
  Fragment a;
  Fragment b;
  Fragment c;
  bool saturates = false;
};

/// A warpgroup's product takes this share of the time that mma.sync needs for the same work.
inline constexpr float kWarpgroupShare = 0.58F;

/// Each warp of a warpgroup computes 16 rows of a product, whose factors descriptors may find in
/// shared memory. The product is made in strips of 16 columns, or 8 at the end.
struct WarpgroupProduct {
  /// These hidden loads of 16 bytes follow the product's operation.
  enum Step : uint32_t { LoadA = 1, LoadB };

  struct Factor {
    Slot descriptor = 0;
    /// The factor lies in shared memory with its rows or columns, and not k, as the inner
    /// dimension.
    bool is_transposed = false;
    bool is_negated = false;
  };

  bool has_a_in_registers = false;
  std::array<Factor, 2> factors;
  /// This predicate says whether the result adds to its old value.
  Slot accumulates = 0;
  /// The factors' registers in these are those that the loads are spread into.
  std::vector<MatrixProduct> strips;
};

}  // namespace warpmark::vgpu
