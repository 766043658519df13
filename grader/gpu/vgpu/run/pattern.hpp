#pragma once

#include <array>

#include "gpu/vgpu/lanes.hpp"

namespace warpmark::vgpu {

inline constexpr uint64_t kLineBytes = 128;

/// Deltas are addresses relative to the first active lane's; an inactive lane has 0.
using Deltas = std::array<int32_t, kLanes>;

inline constexpr unsigned kRowLanes = 8;

/// A pattern is the shape of a warp's access. Kernels repeat a few, so their costs are cached.
struct Pattern {
  /// These counts depend on the first active lane's offset in its cache line.
  struct Counts {
    uint8_t sectors = 0;
    uint8_t cache_lines = 0;
    /// Shared memory needs `passes`, of which `conflicts` are due to bank conflicts.
    uint8_t passes = 0;
    uint8_t conflicts = 0;
  };

  alignas(32) Deltas deltas{};
  Mask lanes = 0;
  uint8_t bytes = 0;
  bool aligned = false;
  /// The active lanes start at lane 0 and access one element after another.
  bool consecutive = false;
  bool is_even = false;
  uint64_t stride = 0;
  /// A row is kRowLanes neighbouring lanes, as in a narrow two-dimensional block.
  bool rows_are_uniform = false;
  bool rows_are_consecutive = false;
  uint8_t distinct = 0;
  uint8_t ideal_sectors = 0;
  /// This is the largest number of lanes on one address.
  uint8_t collisions = 0;
  /// The first and the last lane on each address stand for those between.
  Mask representatives = 0;
  /// The bytes accessed lie in [begin, end), relative to the first active lane's address.
  int64_t begin = 0;
  int64_t end = 0;

  /// The result lies in a thread-local cache, so a later call may overwrite it with another shape.
  static Pattern& find(const Deltas& deltas, Mask lanes, uint8_t bytes);

  const Counts& in_global(uint64_t address) {
    Counts& counts = counts_[address % kLineBytes];
    if (counts.sectors == 0) count_sectors(address % kLineBytes, counts);
    return counts;
  }
  const Counts& in_shared(uint64_t address) {
    Counts& counts = counts_[address % 4];
    if (counts.passes == 0) count_passes(address % 4, counts);
    return counts;
  }

 private:
  void describe();
  void count_sectors(uint64_t phase, Counts& counts) const;
  void count_passes(uint64_t phase, Counts& counts) const;

  std::array<uint8_t, kLanes> order_{};
  std::array<Counts, kLineBytes> counts_{};
};

}  // namespace warpmark::vgpu
