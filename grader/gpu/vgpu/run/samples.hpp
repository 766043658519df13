#pragma once

#include <array>
#include <map>
#include <vector>

#include "gpu/vgpu/run/observer.hpp"

namespace warpmark::vgpu {

/// Measures how soon a block loads a sector again. Hardware runs a block's warps side by side, so
/// the distance is the difference between the two requests' numbers, each within its warp.
struct Reuse {
  /// This histogram counts sectors by the bit width of their distance.
  std::array<uint64_t, 33> again{};
  uint64_t first = 0;
  uint64_t requests = 0;
};

/// A load misses if it is among the first of its block to ask for some sector. Both counts are the
/// highest of a block's warps, since the slowest of them holds up the block.
struct Misses {
  uint64_t requests = 0;
  uint64_t missing = 0;
};

/// Each operation keeps its most wasteful request as an example.
struct Example {
  uint64_t waste = 0;
  uint64_t block = 0;
  bool shared = false;
  uint64_t offset = 0;
  Mask lanes = 0;
  Deltas deltas{};
};

/// Gathers statistics that are too slow to take for every block. The sampled blocks are chosen by
/// number, so the outcome does not depend on the number of workers.
class Samples {
 public:
  static bool includes(uint64_t block, uint64_t blocks);

  /// Returns false once enough of the block has been sampled.
  bool observe(const Warp& warp, const Op& op, const Request& request, uint64_t waste);
  /// Counts the misses, once no more requests will come.
  void finish();
  void add(const Samples& other);

  Reuse reuse;
  std::map<uint32_t, Example> examples;
  std::map<uint32_t, Misses> misses;

 private:
  struct Touch {
    uint32_t sector = 0;
    uint32_t request = 0;
    uint32_t first_request = 0;
  };
  struct Load {
    uint32_t op = 0;
    uint32_t warp = 0;
    uint32_t number = 0;
    uint32_t sectors = 0;
  };
  struct BlockState {
    std::vector<Touch> touches;
    std::vector<Load> loads;
    /// These are the sectors of one load after another.
    std::vector<uint32_t> sectors;
    std::array<uint32_t, kLanes> requests{};
    uint32_t seen = 0;
  };

  void keep_example(uint32_t op, const Example& example);
  void observe_load(const Warp& warp, const Op& op, const Request& request, BlockState& state);

  std::map<uint64_t, BlockState> blocks_;
};

}  // namespace warpmark::vgpu
