#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// A warp's time advances at each barrier, warp sync and fence.
struct Moment {
  uint64_t block = 0;
  uint32_t thread = 0;
  uint64_t time = 0;
};

/// Tracks the happens-before order of a launch. Barriers and warp syncs are followed exactly.
/// Fences are numbered: a flag carries the highest number that its writer made or knew, and a
/// reader is taken to know every fence up to it. That can miss a race, but never invents one.
class Order {
 public:
  void start_block(const Block& block, uint64_t warps);
  void sync_warp(const Warp& warp, Mask lanes);
  void sync_block(const Block& block);
  void fence(const Warp& warp, Mask lanes, bool within_block);
  /// These are a write and a read that synchronise; `place` identifies the flag.
  void signal(const Warp& warp, unsigned lane, uint64_t place);
  void receive(const Warp& warp, unsigned lane, uint64_t place);

  bool has_fenced() const { return fences_ > 0; }
  uint64_t time_of(const Warp& warp) const {
    return std::max(clock_of(warp).time, blocks_[warp.block->resident_index].met);
  }
  /// Returns whether no warp of the block has synchronised or fenced since the last barrier.
  bool is_level(const Block& block) const {
    const BlockClock& clocks = blocks_[block.resident_index];
    return clocks.latest <= clocks.met;
  }
  bool precedes(const Moment& earlier, const Warp& warp, unsigned lane) const;

 private:
  struct FenceNumbers {
    uint64_t known = 0;
    /// Unlike `known`, this includes the thread's own fences.
    uint64_t offered = 0;

    void learn(const FenceNumbers& other);
  };

  struct WarpClock {
    /// The block's `met` counts instead where that is later.
    uint64_t time = 0;
    /// Everything that any lane did before this time precedes what every lane does now.
    uint64_t met = 0;
    uint64_t last_sync = 0;
    /// Each pair of lanes gets its own `met` once some lanes synchronise without the rest.
    std::vector<std::array<uint64_t, kLanes>> pairs;
    std::vector<FenceNumbers> numbers;
  };

  struct BlockClock {
    uint64_t met = 1;
    uint64_t latest = 0;
    std::vector<WarpClock> warps;
  };

  /// A fence publishes what its lanes did before `time`, and what their warp did before `synced`.
  struct Fence {
    uint64_t number = 0;
    uint64_t time = 0;
    uint64_t synced = 0;
    Mask lanes = 0;
  };

  /// A block's fences are kept after the block has ended.
  struct BlockFences {
    std::vector<std::vector<Fence>> by_warp;
    /// This lists the first fence after each barrier, with the barrier's time.
    std::vector<Fence> after_barriers;
    std::vector<uint64_t> device_wide;
  };

  const WarpClock& clock_of(const Warp& warp) const {
    return blocks_[warp.block->resident_index].warps[warp.first_thread / kLanes];
  }
  WarpClock& clock_of(const Warp& warp) {
    return blocks_[warp.block->resident_index].warps[warp.first_thread / kLanes];
  }
  WarpClock& tick(const Warp& warp);
  static FenceNumbers& numbers_of(WarpClock& clock, unsigned lane);
  bool was_passed_on(const Moment& earlier, uint64_t known, bool same_block) const;

  std::vector<BlockClock> blocks_;
  uint64_t fences_ = 0;
  std::unordered_map<uint64_t, BlockFences> block_fences_;
  /// A hash collision between flags can only hide a race.
  std::vector<uint64_t> flags_;
};

}  // namespace warpmark::vgpu
