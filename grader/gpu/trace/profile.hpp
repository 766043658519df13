#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

/// Where a launch's time went.
namespace warpmark::trace {

struct SourceLine {
  std::string file;  // relative to the submission; empty if unknown
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

/// Accesses to global memory, counted per warp request, in sectors of 32 bytes.
struct Traffic {
  uint64_t requests = 0;
  uint64_t sectors = 0;
  /// Had each request's bytes lain side by side.
  uint64_t ideal_sectors = 0;

  bool operator==(const Traffic&) const = default;
};

struct Counters {
  /// Warp instructions, and the threads that took part in them.
  uint64_t instructions = 0;
  uint64_t thread_instructions = 0;
  /// Conditional branches, and those that sent a warp's threads two ways.
  uint64_t branches = 0;
  uint64_t divergent_branches = 0;
  Traffic loads;
  Traffic stores;
  Traffic atomics;
  uint64_t shared_requests = 0;
  /// The passes beyond those that the same bytes would need in different banks.
  uint64_t bank_conflicts = 0;

  bool operator==(const Counters&) const = default;
  uint64_t sectors() const { return loads.sectors + stores.sectors + atomics.sectors; }
  uint64_t ideal_sectors() const {
    return loads.ideal_sectors + stores.ideal_sectors + atomics.ideal_sectors;
  }
};

/// One request of one warp.
struct WarpAccess {
  static constexpr int64_t kIdle = -1;

  bool shared = false;
  bool stores = false;
  int bytes = 0;
  /// For each lane, within the allocation or the shared memory. Empty if there is no such request.
  std::vector<int64_t> offsets;

  bool operator==(const WarpAccess&) const = default;
};

struct LineProfile {
  SourceLine where;
  Counters counters;
  /// Of the sampled requests of this line, the one that wasted the most.
  WarpAccess example;

  bool operator==(const LineProfile&) const = default;
};

struct Occupancy {
  enum Limit { Threads, Blocks, SharedMemory, Registers, Grid };

  /// Shares of the warps that the GPU can hold: as the kernel allows, and as this grid fills it.
  double possible = 0;
  double reached = 0;
  Limit limit = Threads;
  uint32_t registers = 0;
  uint32_t shared_bytes = 0;

  bool operator==(const Occupancy&) const = default;
};

/// The bytes that a launch's threads move, each thread's counted by themselves. What only serves
/// to wait for other threads is left out.
struct Movement {
  double global_loads = 0;
  double global_stores = 0;
  double shared_loads = 0;
  double shared_stores = 0;
  double shuffles = 0;
  double atomics = 0;
  /// Of the loads from both memories, those that one lane of a warp makes alone.
  double lone_loads = 0;
  bool has_barrier = false;

  bool operator==(const Movement&) const = default;
};

/// Code of CUB or Thrust that a launch has run.
struct LibraryUse {
  std::string name;
  /// The student's line that it was inlined into, if any.
  SourceLine where;
  /// It computed or exchanged values, and did more than to fill or copy memory.
  bool does_work = false;

  bool operator==(const LibraryUse&) const = default;
};

enum class Bound { Launch, Latency, L1, L2, Dram, SharedMemory, Atomics, Arithmetic };
inline constexpr size_t kBounds = 8;

struct Profile {
  /// What the launch adds to a queue of launches.
  double seconds = 0;
  Bound bound = Bound::Launch;
  /// The time that each resource would need by itself.
  std::array<double, kBounds> bound_seconds{};
  Occupancy occupancy;
  Counters counters;
  /// Estimates.
  double l2_bytes = 0;
  double dram_bytes = 0;
  /// What the launch reads and writes at least once: its DRAM traffic with cold caches.
  double cold_bytes = 0;
  double single_flops = 0;
  double double_flops = 0;
  /// In the order of the source. A long run keeps them for its first launches only.
  std::vector<LineProfile> lines;
  Movement movement;
  std::vector<LibraryUse> libraries;

  bool operator==(const Profile&) const = default;
};

}  // namespace warpmark::trace
