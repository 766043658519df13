#pragma once

#include "gpu/vgpu/model/gpu.hpp"
#include "gpu/vgpu/model/work.hpp"

/// Estimates durations from a launch's counters. Timing never affects execution.
namespace warpmark::vgpu {

struct Estimate {
  /// This is the device's time for the launch, when it is one of a queue of launches.
  double seconds = 0;
  /// These fields are as in trace::Profile.
  std::array<double, trace::kBounds> bound_seconds{};
  double l2_bytes = 0;
  double dram_bytes = 0;
  double cold_bytes = 0;
};

Estimate estimate_launch(const Gpu& gpu, const Work& work);

double link_seconds(const Gpu& gpu, uint64_t bytes, bool upload, bool pinned);
double device_seconds(const Gpu& gpu, uint64_t bytes);

}  // namespace warpmark::vgpu
