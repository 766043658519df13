#pragma once

#include <array>

#include "gpu/vgpu/lanes.hpp"

namespace warpmark::vgpu {

inline constexpr uint64_t kLineBytes = 128;

/// Deltas are addresses relative to the first active lane's; an inactive lane has 0.
using Deltas = std::array<int32_t, kLanes>;

/// A pattern is the shape of a warp's access. Kernels repeat a few, so their costs are cached.
struct Pattern {
  /// These counts depend on the first active lane's offset in its cache line.
  struct GlobalCost {
    uint8_t sectors = 0;
    uint8_t cache_lines = 0;
  };
  /// Shared memory needs `passes`, of which `conflicts` are due to bank conflicts.
  struct SharedCost {
    uint8_t passes = 0;
    uint8_t conflicts = 0;
  };

  /// A whole warp may fall into rows of so many lanes, as in a two-dimensional block. The lanes of
  /// a row access one element after another, or all the same.
  enum Layout : uint8_t { Scattered, Rows32, Rows16, Rows8, Same16, Same8, kLayouts };

  alignas(64) Deltas deltas{};
  /// No other pattern of this host thread has had the same id.
  uint64_t id = 0;
  Mask lanes = 0;
  uint8_t bytes = 0;
  bool aligned = false;
  Layout layout = Scattered;
  uint8_t distinct = 0;
  uint8_t ideal_sectors = 0;
  /// This is the largest number of lanes on one address.
  uint8_t collisions = 0;
  /// L1 has banks as shared memory has. Its passes are 0 until in_global has been called.
  uint8_t cache_passes = 0;
  /// The first and the last lane on each address stand for those between.
  Mask representatives = 0;
  /// A run is neighbouring lanes on neighbouring elements. The runs cover each address once.
  Mask run_starts = 0;
  Mask run_ends = 0;
  /// The bytes accessed lie in [begin, end), relative to the first active lane's address.
  int64_t begin = 0;
  int64_t end = 0;

  /// The result lies in a thread-local cache, so a later call may overwrite it with another shape.
  static Pattern& find(const Deltas& deltas, Mask lanes, uint8_t bytes);

  /// Calls `visit(first_lane, lanes)` for each run.
  template <class Visit>
  void for_each_run(Visit visit) const {
    LanesOf last{run_ends};
    for (const unsigned first : LanesOf{run_starts}) {
      visit(first, *last + 1 - first);
      ++last;
    }
  }

  GlobalCost in_global(uint64_t address) {
    const GlobalCost& cost = global_costs_[address % kLineBytes];
    if (cache_passes == 0 || cost.sectors == 0) count_sectors(address % kLineBytes);
    return cost;
  }
  SharedCost in_shared(uint64_t address) {
    SharedCost& cost = shared_costs_[address % shared_costs_.size()];
    if (cost.passes == 0) cost = count_passes(address % shared_costs_.size());
    return cost;
  }
  /// Returns the first active lane in each aligned piece of 2^bits bytes.
  Mask firsts_in_pieces(uint64_t address, unsigned bits) const;

  /// Lanes on one address take turns. Returns the first lane of each turn in each sector.
  Mask firsts_of_turns(uint64_t address) const;

 private:
  void describe();
  void count_sectors(uint64_t phase);
  SharedCost count_passes(uint64_t phase) const;
  SharedCost passes_of(uint64_t phase, unsigned lanes_at_once) const;

  Mask firsts_ = 0;
  std::array<SharedCost, 4> shared_costs_{};
  std::array<GlobalCost, kLineBytes> global_costs_{};
};

}  // namespace warpmark::vgpu
