#pragma once

#include "gpu/vgpu/model/waits.hpp"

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
  Waits waits;
  double sleep_seconds = 0;
  double single_flops = 0;
  double double_flops = 0;

  Accesses loads;
  Accesses stores;
  Accesses atomics;
  double extent = 0;
  Reuse reuse;
  /// These are the turns of Hotspots, of which `real_share` are of floating-point numbers.
  double atomic_turns = 0;
  double atomic_lanes = 0;
  double busiest_sector = 0;
  double busiest_slice = 0;
  double real_share = 0;

  /// A pass is a cycle of the unit that holds L1 and shared memory.
  double cache_passes = 0;
  double shared_passes = 0;
  double shared_atomic_passes = 0;
  double texture_cycles = 0;
  double constant_cycles = 0;
  double far_constants = 0;
  double shared_bytes = 0;
  /// Stores to local memory go through to L2.
  double local_sectors = 0;

  double on(Unit unit) const { return on_unit.at(static_cast<size_t>(unit)); }

 private:
  void add_access(const Op& op, const OpNotes& notes, const OpCounts& counts, double issues);
  void add_retries(const Grid& grid, const Execution& execution);
  void add_spills(const Kernel& kernel, const Execution& execution);
};

}  // namespace warpmark::vgpu
