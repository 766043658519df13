#pragma once

#include "gpu/vgpu/model/gpu.hpp"
#include "gpu/vgpu/model/work.hpp"

namespace warpmark::vgpu {

/// How much of a launch's accesses gets past each cache.
struct Traffic {
  double l2_load_bytes = 0;
  double l2_store_bytes = 0;
  double l2_atomic_bytes = 0;
  /// What DRAM moves if L2 starts empty, and the share of that which it moves in a queue of
  /// launches.
  double cold_bytes = 0;
  double dram_share = 0;
  /// The unused part of the cache lines that stores touch, relative to the used part.
  double split_line_share = 0;
  /// The warps' round trips that go beyond L1, and the share of those that go on to DRAM.
  double far_trips = 0;
  double dram_trip_share = 0;
};

Traffic estimate_traffic(const Gpu& gpu, const Work& work);

/// For data of this extent: none while it fits in L2, and all from twice that on.
double dram_share(const Gpu& gpu, double extent);

}  // namespace warpmark::vgpu
