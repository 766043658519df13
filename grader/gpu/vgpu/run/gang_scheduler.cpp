#include "gpu/vgpu/run/gang_scheduler.hpp"

#include <utility>

#include "gpu/vgpu/run/barriers.hpp"
#include "gpu/vgpu/run/warp_scheduler.hpp"

namespace warpmark::vgpu {
namespace {

/// Calls `use(warps, lanes)` for each warp that has some lanes, or for neighbours that have all.
template <class LanesIn, class Use>
void for_each_part(std::span<Warp> warps, LanesIn lanes_in, Use use) {
  for (size_t first = 0, end = 1; first < warps.size(); first = end++) {
    const Mask lanes = lanes_in(first);
    while (lanes == kAllLanes && end < warps.size() && lanes_in(end) == kAllLanes) ++end;
    if (lanes != 0) use(warps.subspan(first, end - first), lanes);
  }
}

void run_operation(std::span<Warp> warps, const Op& op, Mask lanes) {
  if (!op.takes_gangs) {
    for (Warp& warp : warps) op.run(warp, op, lanes);
    return;
  }
  warps[0].gang_size = static_cast<uint32_t>(warps.size());
  op.run(warps[0], op, lanes);
  warps[0].gang_size = 1;
}

[[gnu::noinline]] void run_guarded(std::span<Warp> warps, const Op& op, Mask lanes) {
  for_each_part(
      warps, [&](size_t i) { return enabled(warps[i], op, lanes); },
      [&](std::span<Warp> part, Mask active) { run_operation(part, op, active); });
}

/// Returns the first control operation, or `end` if that comes before.
const Op* run_straight(std::span<Warp> warps, const Op* op, const Op* end, Mask lanes) {
  Warp& first = warps[0];
  for (;; op += op->span) {
    first.gang_size = static_cast<uint32_t>(warps.size());
    for (; op < end && op->is_straight && op->takes_gangs; op += op->span)
      op->run(first, *op, lanes);
    first.gang_size = 1;
    if (op >= end) return end;
    if (op->control != Control::None) return op;
    run_guarded(warps, *op, lanes);
  }
}

class Gang {
 public:
  explicit Gang(const Kernel& kernel)
      : pc_(static_cast<uint32_t>(kernel.ops.size())), meeting_(pc_) {}

  /// Warps must be offered in their order. The first neighbours that are furthest behind stay.
  void offer(Warp& warp) {
    const uint32_t pc = warp.groups[0].pc;
    if (pc < pc_) {
      meeting_ = std::exchange(pc_, pc);
      warps_ = {&warp, 1};
    } else if (pc > pc_) {
      meeting_ = std::min(meeting_, pc);
    } else if (&warp == warps_.data() + warps_.size()) {
      warps_ = {warps_.data(), warps_.size() + 1};
    }
  }

  bool is_empty() const { return warps_.empty(); }

  /// Runs until the warps part, catch up with others, or have run so many operations.
  void run(uint64_t operations) {
    const Warp& first = warps_[0];
    const uint64_t end = first.executed + operations;
    while (pc_ < meeting_ && first.executed < end) {
      const Op* const op = run_straight(warps_, first.ops + pc_, first.ops + meeting_, kAllLanes);
      const uint32_t next = std::min(op->index + 1, meeting_);
      count_run(warps_, std::exchange(pc_, next), next, kAllLanes);
      if (op == first.ops + meeting_ || pass_together(*op)) continue;
      for (Warp& warp : warps_) pass_alone(warp, *op);
      return;
    }
    for (Warp& warp : warps_) warp.groups[0].pc = pc_;
  }

 private:
  /// Returns false, with nothing done, unless the warps stay together.
  bool pass_together(const Op& op) {
    const Cursor<const Mask> guards(warps_[0], op.guard);
    Mask all = *guards.get() ^ op.guard_flip;
    Mask any = all;
    for (size_t i = op.guard == kTrueSlot ? warps_.size() : 1; i < warps_.size(); ++i) {
      all &= *guards.get(i) ^ op.guard_flip;
      any |= *guards.get(i) ^ op.guard_flip;
    }
    if (any != 0 && all != kAllLanes) return pass_apart(op, guards);
    if (op.may_bypass_barrier && warps_[0].kernel().bypasses.at(op.index).when_taken == (any != 0))
      return false;
    if (any == 0) return true;
    if (op.control == Control::Branch) {
      pc_ = static_cast<uint32_t>(op.immediate);
      return true;
    }
    if (op.control == Control::Collective) {
      for (Warp& warp : warps_) run_collective(warp, op, kAllLanes);
      // A shuffle may have given an undefined value, which has to be followed from here on.
      if (std::ranges::any_of(warps_, &Warp::watched)) meeting_ = pc_;
      return true;
    }
    const Block& block = *warps_[0].block;
    if (!op.syncs_block || warps_.size() * kLanes != block.live_threads ||
        !block.bypassers.empty() || block.busy_barriers != 0)
      return false;
    for (Observer* observer : warps_[0].worker->observers) observer->on_block_sync(block);
    return true;
  }

  /// The lanes that enter the body of a plain `if` run it, and then the gang is whole again.
  bool pass_apart(const Op& branch, const Cursor<const Mask>& guards) {
    if (!branch.skips_plain_code || branch.may_bypass_barrier || branch.immediate > meeting_)
      return false;
    const uint32_t body = std::exchange(pc_, branch.immediate);
    const Op* const ops = warps_[0].ops;
    for_each_part(
        warps_, [&](size_t i) { return ~(*guards.get(i) ^ branch.guard_flip); },
        [&](std::span<Warp> part, Mask lanes) {
          if (lanes != kAllLanes) ++part[0].states[branch.index].counts.splits;
          run_straight(part, ops + body, ops + pc_, lanes);
          count_run(part, body, pc_, lanes);
        });
    return true;
  }

  static void pass_alone(Warp& warp, const Op& op) {
    const Mask taken = enabled(warp, op, kAllLanes);
    if (op.may_bypass_barrier) note_bypass(warp, op, taken, ~taken);
    if (op.control != Control::Branch || (taken != 0 && taken != kAllLanes))
      return pass_control(warp, op, taken);
    warp.groups[0].pc = taken == 0 ? op.index + 1 : static_cast<uint32_t>(op.immediate);
  }

  std::span<Warp> warps_;
  uint32_t pc_;
  /// Other whole warps stand at this operation, and no nearer one; or it is the end of the code.
  uint32_t meeting_;
};

}  // namespace

void run_in_gangs(std::span<Warp> warps, uint64_t turn) {
  std::array<uint64_t, protocol::kMostThreadsPerBlock / kLanes> turn_ends;
  for (size_t i = 0; i < warps.size(); ++i)
    turn_ends[i] = std::min(warps[i].executed + turn, warps[i].slice_end);
  while (warps[0].block->live_threads > 0) {
    Gang gang(warps[0].kernel());
    for (size_t i = 0; i < warps.size(); ++i) {
      Warp& warp = warps[i];
      if (warp.executed >= turn_ends[i]) continue;
      if (!is_whole(warp) && !warp.is_at_rest()) run_warp(warp, turn_ends[i], true);
      if (is_whole(warp) && warp.executed < turn_ends[i]) gang.offer(warp);
    }
    if (gang.is_empty()) return;
    gang.run(turn);
  }
}

}  // namespace warpmark::vgpu
