#pragma once

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

inline Mask enabled(const Warp& warp, const Op& op, Mask lanes) {
  return lanes & (warp.predicate(op.guard) ^ op.guard_flip);
}

/// A whole warp has all lanes ready at one operation, and none that an analysis follows.
inline bool is_whole(const Warp& warp) {
  return warp.groups.size() == 1 && warp.groups[0].lanes == kAllLanes &&
         warp.groups[0].state == Group::Ready && warp.watched == 0;
}

/// Counts that the same lanes of some warps have run the operations from `begin` up to `end`.
inline void count_run(std::span<Warp> warps, uint32_t begin, uint32_t end, Mask lanes) {
  OpCounts& first = warps[0].states[begin].counts;
  OpCounts& beyond = warps[0].states[end].counts;
  first.executions += warps.size();
  beyond.executions -= warps.size();
  for (Warp& warp : warps) warp.executed += end - begin;
  if (lanes == kAllLanes) return;
  first.idle_lanes += warps.size() * std::popcount(~lanes);
  beyond.idle_lanes -= warps.size() * std::popcount(~lanes);
}

/// Runs the warp until it rests, or until it has executed so much or used up its time slice. The
/// group that is furthest behind goes first, so that diverged lanes reconverge.
void run_warp(Warp& warp, uint64_t turn_end, bool until_whole);

/// Carries out a control operation for the warp's last group, of which the lanes `taken` obey it.
void pass_control(Warp& warp, const Op& op, Mask taken);
/// All lanes that the operation waits for must be there.
void run_collective(Warp& warp, const Op& op, Mask lanes);

}  // namespace warpmark::vgpu
