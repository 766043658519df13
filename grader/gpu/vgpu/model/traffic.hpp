#pragma once

#include "gpu/vgpu/model/gpu.hpp"
#include "gpu/vgpu/model/work.hpp"

namespace warpmark::vgpu {

struct Traffic {
  /// These are the sectors that loads do not find in L1.
  double fetched_sectors = 0;
  double l2_load_bytes = 0;
  double l2_store_bytes = 0;
  double l2_atomic_bytes = 0;
  /// DRAM moves `cold_bytes` if L2 starts empty, and `dram_share` of them in a queue of launches.
  double cold_bytes = 0;
  double dram_share = 0;
  /// This is the unused part of the cache lines that stores touch, relative to the used part.
  double split_line_share = 0;
  /// Far trips go beyond L1, and `dram_trip_share` of them go on to DRAM.
  double far_trips = 0;
  double dram_trip_share = 0;
};

Traffic estimate_traffic(const Gpu& gpu, const Work& work);

/// Returns 0 while the extent fits in L2, rising to 1 at twice L2's size.
double dram_share(const Gpu& gpu, double extent);

}  // namespace warpmark::vgpu
