#pragma once

#include <array>

#include "gpu/vgpu/lanes.hpp"

namespace warpmark::vgpu {

inline constexpr uint64_t kLineBytes = 128;

/// Each lane's address less that of the first active lane; 0 for a lane that is not active.
using Deltas = std::array<int32_t, kLanes>;

inline constexpr unsigned kRowLanes = 8;

/// The shape of a warp's access, wherever it lies. Kernels repeat a few shapes, so what follows
/// from one is worked out once.
struct Pattern {
  /// What depends on where in a cache line the first active lane's address lies.
  struct Counts {
    uint8_t sectors = 0;
    uint8_t cache_lines = 0;
    /// What shared memory needs, and how many of them are due to bank conflicts.
    uint8_t passes = 0;
    uint8_t conflicts = 0;
  };

  alignas(32) Deltas deltas{};
  Mask lanes = 0;
  uint8_t bytes = 0;
  /// Every delta is a multiple of `bytes`.
  bool aligned = false;
  /// The leading lanes access one element after another.
  bool consecutive = false;
  /// Each lane lies `stride` beyond the one before.
  bool is_even = false;
  uint64_t stride = 0;
  /// Within each eight lanes, as in the rows of a narrow block: one address, or one after another.
  bool rows_are_uniform = false;
  bool rows_are_consecutive = false;
  uint8_t distinct = 0;
  uint8_t ideal_sectors = 0;
  /// The most lanes on one address.
  uint8_t collisions = 0;
  /// The first and the last lane on each address, which can stand for those between.
  Mask representatives = 0;
  /// The bytes accessed lie in [begin, end), relative to the first active lane's address.
  int64_t begin = 0;
  int64_t end = 0;

  /// Stays valid for this host thread, but may come to describe another shape.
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

  /// The active lanes, in the order of their addresses.
  std::array<uint8_t, kLanes> order_{};
  std::array<Counts, kLineBytes> counts_{};
};

}  // namespace warpmark::vgpu
