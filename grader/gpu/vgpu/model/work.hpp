#pragma once

#include "gpu/vgpu/run/execute.hpp"

namespace warpmark::vgpu {

/// Sums up a launch independently of any machine. Instructions and requests are counted per warp.
struct Work {
  struct Accesses {
    double requests = 0;
    double sectors = 0;
    double ideal_sectors = 0;
    double cache_lines = 0;
    /// The extent sums each allocation's span from the lowest to the highest byte accessed.
    double extent = 0;
  };

  Work(const Grid& grid, const Execution& execution);

  double blocks = 0;
  double warps = 0;
  double resident_blocks = 0;
  double longest_share = 0;

  double instructions = 0;
  /// The array is indexed by Unit; the entry for Control counts barriers. The entry for Tensor
  /// counts FMAs of halves, for each lane.
  std::array<double, 9> on_unit{};
  /// The warps would need these cycles and round trips if each ran alone.
  double chain_cycles = 0;
  double round_trips = 0;
  double sleep_seconds = 0;
  double single_flops = 0;
  double double_flops = 0;

  Accesses loads;
  Accesses stores;
  Accesses atomics;
  double extent = 0;
  Reuse reuse;
  /// A collision is a global atomic that waits for another lane of its request.
  double collisions = 0;

  double shared_passes = 0;
  double shared_atomic_passes = 0;
  double shared_bytes = 0;
  double local_requests = 0;

  double on(Unit unit) const { return on_unit.at(static_cast<size_t>(unit)); }

 private:
  void add(const Op& op, const Cost& cost, const OpCounts& counts);
};

}  // namespace warpmark::vgpu
