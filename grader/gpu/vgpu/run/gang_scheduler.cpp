#include "gpu/vgpu/run/gang_scheduler.hpp"

#include <utility>

#include "gpu/vgpu/run/barriers.hpp"
#include "gpu/vgpu/run/warp_scheduler.hpp"

namespace warpmark::vgpu {
namespace {

class Gang {
 public:
  /// Warps must join in their order, and only those furthest behind stay.
  void offer(Warp& warp) {
    const uint32_t pc = warp.groups[0].pc;
    if (pc < pc_) {
      meeting_ = std::exchange(pc_, pc);
      size_ = 0;
    }
    if (pc == pc_) {
      members_[size_++] = &warp;
    } else {
      meeting_ = std::min(meeting_, pc);
    }
  }

  bool is_empty() const { return size_ == 0; }

  /// Runs until the warps part, catch up with others, or have run so many operations.
  void run(uint64_t operations) {
    Warp& first = *members_[0];
    const uint64_t end = first.executed + operations;
    while (pc_ < meeting_ && first.executed < end) {
      const Op* const op = run_straight(first);
      if (op->index == meeting_) break;
      if (pass_together(first, *op)) continue;
      for (Warp* warp : members()) {
        const Mask taken = enabled(*warp, *op, kAllLanes);
        if (op->may_bypass_barrier) note_bypass(*warp, *op, taken, ~taken);
        pass_alone(*warp, *op, taken);
      }
      return;
    }
    for (Warp* warp : members()) warp->groups[0].pc = pc_;
  }

 private:
  std::span<Warp* const> members() const { return {members_.data(), size_}; }

  void link(bool together) {
    for (size_t i = 1; i < size_; ++i) members_[i - 1]->follower = together ? members_[i] : nullptr;
  }

  /// Returns the first control operation or the meeting place, and leaves `pc_` behind what it
  /// counted.
  const Op* run_straight(Warp& first) {
    const Op* op = first.ops + pc_;
    while (op->index != meeting_ && op->control == Control::None) {
      link(true);
      for (; op->index != meeting_ && op->is_straight && op->takes_gangs; ++op)
        op->run(first, *op, kAllLanes);
      link(false);
      for (; op->index != meeting_ && op->control == Control::None &&
             !(op->is_straight && op->takes_gangs);
           ++op) {
        for (Warp* warp : members()) {
          if (const Mask active = enabled(*warp, *op, kAllLanes)) op->run(*warp, *op, active);
        }
      }
    }
    const uint32_t end = op->index == meeting_ ? meeting_ : op->index + 1;
    first.states[pc_].counts.executions += size_;
    first.states[end].counts.executions -= size_;
    for (Warp* warp : members()) warp->executed += end - pc_;
    pc_ = end;
    return op;
  }

  /// Returns false, with nothing done, unless the warps stay together.
  bool pass_together(Warp& first, const Op& op) {
    Mask all = kAllLanes;
    Mask any = 0;
    for (const Warp* warp : members()) {
      all &= enabled(*warp, op, kAllLanes);
      any |= enabled(*warp, op, kAllLanes);
    }
    if (op.may_bypass_barrier || (any != 0 && all != kAllLanes)) return false;
    if (any == 0) return true;
    if (op.control == Control::Branch) {
      pc_ = static_cast<uint32_t>(op.immediate);
      return true;
    }
    if (op.control == Control::Collective) {
      for (Warp* warp : members()) run_collective(*warp, op, kAllLanes);
      // A shuffle may have given an undefined value, which has to be followed from here on.
      if (std::ranges::any_of(members(), &Warp::watched)) meeting_ = pc_;
      return true;
    }
    const Block& block = *first.block;
    if (!op.syncs_block || size_ * kLanes != block.live_threads || !block.bypassers.empty() ||
        block.barriers[0].arrived > 0)
      return false;
    for (Observer* observer : first.worker->observers) observer->on_block_sync(block);
    return true;
  }

  static void pass_alone(Warp& warp, const Op& op, Mask taken) {
    if (op.control != Control::Branch || (taken != 0 && taken != kAllLanes))
      return pass_control(warp, op, taken);
    warp.groups[0].pc = taken == 0 ? op.index + 1 : static_cast<uint32_t>(op.immediate);
  }

  std::array<Warp*, kLargestGang> members_{};
  size_t size_ = 0;
  uint32_t pc_ = UINT32_MAX;
  /// Other whole warps stand at this operation, and no nearer one.
  uint32_t meeting_ = UINT32_MAX;
};

}  // namespace

void run_in_gangs(std::span<const std::unique_ptr<Warp>> warps, uint64_t turn) {
  std::array<uint64_t, kLargestGang> turn_ends{};
  for (size_t i = 0; i < warps.size(); ++i)
    turn_ends[i] = std::min(warps[i]->executed + turn, warps[i]->slice_end);
  while (true) {
    Gang gang;
    for (size_t i = 0; i < warps.size(); ++i) {
      Warp& warp = *warps[i];
      if (warp.executed >= turn_ends[i]) continue;
      if (!is_whole(warp) && !warp.is_at_rest()) run_warp(warp, turn_ends[i], true);
      if (is_whole(warp) && warp.executed < turn_ends[i]) gang.offer(warp);
    }
    if (gang.is_empty()) return;
    gang.run(turn);
  }
}

}  // namespace warpmark::vgpu
