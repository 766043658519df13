#pragma once

#include "gpu/vgpu/model/gpu.hpp"
#include "gpu/vgpu/model/work.hpp"

/// How long things take on the machine, from what they did. Timing never affects execution.
namespace warpmark::vgpu {

struct Estimate {
  /// On the device, for a launch in a queue of launches.
  double seconds = 0;
  /// These are as in trace::Profile.
  std::array<double, trace::kBounds> bound_seconds{};
  double l2_bytes = 0;
  double dram_bytes = 0;
  double cold_bytes = 0;
};

Estimate estimate_launch(const Gpu& gpu, const Work& work);

double link_seconds(const Gpu& gpu, uint64_t bytes, bool upload, bool pinned);
/// A copy or fill within device memory that moves `bytes` in all.
double device_seconds(const Gpu& gpu, uint64_t bytes);

}  // namespace warpmark::vgpu
