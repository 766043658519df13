#pragma once

#include "gpu/vgpu/lanes.hpp"

namespace warpmark::vgpu {

/// A register whose lanes rise evenly, as indices and addresses mostly do, is kept as a base and a
/// stride. Its lanes are filled in only on demand.
struct alignas(32) Affine {
  /// If `holds` is set, lane i is base + i * stride, cut to the register's width.
  uint64_t base = 0;
  uint64_t stride = 0;
  bool holds = false;
  /// The register's own lanes are out of date.
  bool unspread = false;
  bool wide = false;

  bool is_uniform() const { return holds && stride == 0; }

  /// Registers lie at least 128 bytes apart.
  static constexpr size_t index_of(Slot slot) { return slot / (kLanes * 4); }
};

}  // namespace warpmark::vgpu
