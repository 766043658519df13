#include "gpu/vgpu/analyses/order.hpp"

#include <algorithm>
#include <utility>

#include "support/random.hpp"

namespace warpmark::vgpu {
namespace {

constexpr size_t kFlags = 1 << 14;

}  // namespace

void Order::FenceNumbers::learn(const FenceNumbers& other) {
  known = std::max(known, other.known);
  offered = std::max(offered, other.offered);
}

Order::FenceNumbers& Order::numbers_of(WarpClock& clock, unsigned lane) {
  clock.numbers.resize(kLanes);
  return clock.numbers[lane];
}

void Order::start_block(const Block& block, uint64_t warps) {
  if (blocks_.size() <= block.resident_index) blocks_.resize(block.resident_index + 1);
  BlockClock& clocks = blocks_[block.resident_index];
  clocks.met = 1;
  clocks.warps.resize(warps);
  if (std::exchange(clocks.latest, 0) == 0 && !has_fenced()) return;
  for (WarpClock& clock : clocks.warps) {
    clock.time = clock.met = clock.last_sync = 0;
    clock.pairs.clear();
    clock.numbers.clear();
  }
}

Order::WarpClock& Order::tick(const Warp& warp) {
  WarpClock& clock = clock_of(warp);
  uint64_t& latest = blocks_[warp.block->resident_index].latest;
  clock.time = time_of(warp) + 1;
  latest = std::max(latest, clock.time);
  return clock;
}

void Order::sync_warp(const Warp& warp, Mask lanes) {
  WarpClock& clock = tick(warp);
  clock.last_sync = clock.time;
  if (!clock.numbers.empty()) {
    FenceNumbers all;
    for (const unsigned lane : LanesOf{lanes}) all.learn(clock.numbers[lane]);
    for (const unsigned lane : LanesOf{lanes}) clock.numbers[lane] = all;
  }
  if (lanes == warp.alive) {
    clock.met = clock.time;
    return;
  }
  clock.pairs.resize(kLanes);
  std::array<uint64_t, kLanes> all{};
  for (const unsigned lane : LanesOf{lanes}) {
    for (unsigned other = 0; other < kLanes; ++other)
      all[other] = std::max(all[other], clock.pairs[lane][other]);
    all[lane] = clock.time;
  }
  for (const unsigned lane : LanesOf{lanes}) clock.pairs[lane] = all;
}

void Order::sync_block(const Block& block) {
  BlockClock& clocks = blocks_[block.resident_index];
  clocks.met = std::max(clocks.met, clocks.latest) + 1;
  if (!has_fenced()) return;
  FenceNumbers all;
  for (const WarpClock& clock : clocks.warps) {
    for (const FenceNumbers& numbers : clock.numbers) all.learn(numbers);
  }
  for (WarpClock& clock : clocks.warps) {
    if (all.offered > 0) clock.numbers.assign(kLanes, all);
  }
}

void Order::fence(const Warp& warp, Mask lanes, bool within_block) {
  WarpClock& clock = tick(warp);
  const BlockClock& block = blocks_[warp.block->resident_index];
  BlockFences& fences = block_fences_[warp.block->number];
  const size_t index = warp.first_thread / kLanes;
  if (fences.by_warp.size() <= index) fences.by_warp.resize(index + 1);
  fences.by_warp[index].push_back({++fences_, clock.time, clock.last_sync, lanes});
  if (fences.after_barriers.empty() || fences.after_barriers.back().time != block.met)
    fences.after_barriers.push_back({fences_, block.met});
  if (!within_block) fences.device_wide.push_back(fences_);
  for (const unsigned lane : LanesOf{lanes}) numbers_of(clock, lane).offered = fences_;
  flags_.resize(kFlags);
}

void Order::signal(const Warp& warp, unsigned lane, uint64_t place) {
  const WarpClock& clock = clock_of(warp);
  if (clock.numbers.empty()) return;
  uint64_t& flag = flags_[scramble(place) % kFlags];
  flag = std::max(flag, clock.numbers[lane].offered);
}

void Order::receive(const Warp& warp, unsigned lane, uint64_t place) {
  if (const uint64_t flag = flags_[scramble(place) % kFlags])
    numbers_of(clock_of(warp), lane).learn({flag, flag});
}

bool Order::was_passed_on(const Moment& earlier, uint64_t known, bool same_block) const {
  const auto found = block_fences_.find(earlier.block);
  if (found == block_fences_.end()) return false;
  const BlockFences& fences = found->second;
  if (!same_block) {
    const auto beyond = std::ranges::upper_bound(fences.device_wide, known);
    known = beyond == fences.device_wide.begin() ? 0 : *std::prev(beyond);
  }
  const auto first_after = [&](const std::vector<Fence>& list) {
    return std::ranges::upper_bound(list, earlier.time, {}, &Fence::time);
  };
  const auto after_barrier = first_after(fences.after_barriers);
  if (after_barrier != fences.after_barriers.end() && after_barrier->number <= known) return true;
  if (earlier.thread / kLanes >= fences.by_warp.size()) return false;
  const std::vector<Fence>& own = fences.by_warp[earlier.thread / kLanes];
  for (auto fence = first_after(own); fence != own.end() && fence->number <= known; ++fence) {
    if (has_lane(fence->lanes, earlier.thread % kLanes) || earlier.time < fence->synced)
      return true;
  }
  return false;
}

bool Order::precedes(const Moment& earlier, const Warp& warp, unsigned lane) const {
  const WarpClock& clock = clock_of(warp);
  const bool same_block = earlier.block == warp.block->number;
  if (same_block && earlier.time < blocks_[warp.block->resident_index].met) return true;
  if (const uint32_t other = earlier.thread - warp.first_thread; same_block && other < kLanes) {
    if (other == lane || earlier.time < clock.met) return true;
    if (!clock.pairs.empty() && earlier.time < clock.pairs[lane][other]) return true;
  }
  return !clock.numbers.empty() && was_passed_on(earlier, clock.numbers[lane].known, same_block);
}

}  // namespace warpmark::vgpu
