#pragma once

#include "gpu/vgpu/run/execute.hpp"

namespace warpmark::vgpu {

/// A launch's totals, on no machine in particular. Instructions and requests are those of warps.
struct Work {
  /// Of one kind of access to global memory.
  struct Accesses {
    double requests = 0;
    double sectors = 0;
    double ideal_sectors = 0;
    double cache_lines = 0;
    /// From the lowest to the highest byte of each allocation.
    double extent = 0;
  };

  Work(const Grid& grid, const Execution& execution);

  double blocks = 0;
  double warps = 0;
  double resident_blocks = 0;
  /// The longest warp's share of all operations.
  double longest_share = 0;

  double instructions = 0;
  /// By Unit; for Control, the barriers.
  std::array<double, 8> on_unit{};
  /// What the warps would need if each ran alone.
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
  /// Global atomics that wait for another lane of their request.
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
