#pragma once

#include "gpu/vgpu/run/execute.hpp"

namespace warpmark::vgpu {

/// Sums up, over all warps, what each would wait for if it ran alone. The slowest warp
/// of a block stands for all.
struct Waits {
  Waits() = default;
  Waits(const Grid& grid, const Execution& execution);

  double cycles = 0;
  /// A warp waits for so many trips to L1, of which `missing_trips` find some sector absent.
  double trips = 0;
  double missing_trips = 0;
  /// The warps of a block make these of the missing trips at the same time.
  double joint_trips = 0;
  /// These further trips go beyond L1 while the warp does other work.
  double prefetches = 0;

  double joint_share() const { return missing_trips > 0 ? joint_trips / missing_trips : 0; }
};

}  // namespace warpmark::vgpu
