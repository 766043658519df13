#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace warpmark::trace {

struct SourceLine {
  std::string file;  // relative to the submission; empty if unknown
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

/// Global memory accesses are counted per warp request, in sectors of 32 bytes.
struct Traffic {
  uint64_t requests = 0;
  uint64_t sectors = 0;
  /// Perfectly coalesced requests would need this many sectors.
  uint64_t ideal_sectors = 0;

  bool operator==(const Traffic&) const = default;
};

struct Counters {
  /// An instruction counts once per warp in the first field, and per active thread in the second.
  uint64_t instructions = 0;
  uint64_t thread_instructions = 0;
  /// Only conditional branches are counted.
  uint64_t branches = 0;
  uint64_t divergent_branches = 0;
  Traffic loads;
  Traffic stores;
  Traffic atomics;
  uint64_t shared_requests = 0;
  /// This counts the passes beyond those that a conflict-free layout would need.
  uint64_t bank_conflicts = 0;

  bool operator==(const Counters&) const = default;
  uint64_t sectors() const { return loads.sectors + stores.sectors + atomics.sectors; }
  uint64_t ideal_sectors() const {
    return loads.ideal_sectors + stores.ideal_sectors + atomics.ideal_sectors;
  }
};

struct WarpAccess {
  static constexpr int64_t kIdle = -1;

  bool shared = false;
  bool stores = false;
  int bytes = 0;
  /// Each lane has an offset into the allocation or shared memory. Empty means no request.
  std::vector<int64_t> offsets;

  bool operator==(const WarpAccess&) const = default;
};

struct LineProfile {
  SourceLine where;
  Counters counters;
  /// The example is the most wasteful of the line's sampled requests.
  WarpAccess example;

  bool operator==(const LineProfile&) const = default;
};

struct Occupancy {
  enum Limit { Threads, Blocks, SharedMemory, Registers, Grid };

  /// Both are shares of the GPU's warp slots: what the kernel allows, and what this grid fills.
  double possible = 0;
  double reached = 0;
  Limit limit = Threads;
  uint32_t registers = 0;
  uint32_t shared_bytes = 0;

  bool operator==(const Occupancy&) const = default;
};

/// Sums the bytes that each thread moves, except in accesses that only wait for other threads.
struct Movement {
  double global_loads = 0;
  double global_stores = 0;
  double shared_loads = 0;
  double shared_stores = 0;
  double shuffles = 0;
  double atomics = 0;
  /// These are the global and shared loads made by a single lane of a warp.
  double lone_loads = 0;
  bool has_barrier = false;

  bool operator==(const Movement&) const = default;
};

/// Describes a library's code that a launch ran.
struct LibraryUse {
  std::string name;
  /// This is the student's line that the code was inlined into, if any.
  SourceLine where;
  /// The code computed or exchanged values, rather than only filling or copying memory.
  bool does_work = false;

  bool operator==(const LibraryUse&) const = default;
};

enum class Bound { Launch, Latency, L1, L2, Dram, SharedMemory, Atomics, Arithmetic };
inline constexpr size_t kBounds = 8;

struct Profile {
  /// This is the time that the launch adds to a queue of launches.
  double seconds = 0;
  Bound bound = Bound::Launch;
  /// Each entry, indexed by Bound, is the time that resource would need by itself.
  std::array<double, kBounds> bound_seconds{};
  Occupancy occupancy;
  Counters counters;
  /// The L2 and DRAM byte counts are estimates.
  double l2_bytes = 0;
  double dram_bytes = 0;
  /// With cold caches, the launch would move this many bytes to and from DRAM.
  double cold_bytes = 0;
  double single_flops = 0;
  double double_flops = 0;
  /// Lines are in source order. A long run keeps them for its first launches only.
  std::vector<LineProfile> lines;
  Movement movement;
  std::vector<LibraryUse> libraries;
  /// The launch is a call of a closed library such as cuBLAS, of which no instruction is known.
  bool is_routine = false;

  bool operator==(const Profile&) const = default;
};

}  // namespace warpmark::trace
