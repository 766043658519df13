#include "gpu/vgpu/run/warp_scheduler.hpp"

#include <algorithm>

#include "gpu/vgpu/run/barriers.hpp"
#include "gpu/vgpu/run/calls.hpp"
#include "gpu/vgpu/run/faults.hpp"
#include "gpu/vgpu/run/meetings.hpp"
#include "gpu/vgpu/value_flow.hpp"

namespace warpmark::vgpu {
namespace {

Mask members_of(const Warp& warp, const Op& op, Mask lanes) {
  Mask members = 0;
  const Mask* named = warp.lanes<Mask>(op.slots[kMembersSlot]);
  for (unsigned lane = 0; lane < kLanes; ++lane)
    members |= named[lane] & -static_cast<Mask>((lanes & kLaneBits[lane]) != 0);
  return members;
}

/// Lanes of several tiles may arrive together; each synchronises only with those in its mask.
void announce_sync(const Warp& warp, const Op& op, Mask lanes, Mask present) {
  for (Mask rest = lanes, tile = 0; rest != 0; rest &= ~tile) {
    const unsigned lane = first_lane(rest);
    tile = (warp.lanes<Mask>(op.slots[kMembersSlot])[lane] & present) | lane_bit(lane);
    for (Observer* observer : warp.worker->observers) observer->on_warp_sync(warp, tile);
  }
}

void gather_for_collective(Warp& warp, const Op& op, Mask lanes) {
  lanes |= warp.take([&](const Group& group) {
                 return group.state == Group::AtCollective && group.pc == op.index;
               })
               .lanes;
  if (lanes == warp.alive || (members_of(warp, op, lanes) & warp.alive & ~lanes) == 0) {
    run_collective(warp, op, lanes);
    return warp.resume(op.index + 1, lanes);
  }
  warp.groups.push_back({op.index, lanes, Group::AtCollective});
}

[[gnu::noinline]] void transfer_control(Warp& warp, const Op& op, Mask lanes) {
  switch (op.control) {
    case Control::Branch: return warp.resume(static_cast<uint32_t>(op.immediate), lanes);
    case Control::Exit: return exit_lanes(warp, lanes);
    case Control::Barrier:
    case Control::Arrive: return arrive(warp, op, lanes);
    case Control::Collective: return gather_for_collective(warp, op, lanes);
    case Control::Call:
      for (const unsigned lane : LanesOf{lanes})
        warp.resume(enter_function(warp, op, lane), lane_bit(lane));
      return;
    case Control::Return:
      for (const unsigned lane : LanesOf{lanes})
        warp.resume(leave_function(warp, lane), lane_bit(lane));
      return;
    case Control::None: return;
  }
}

[[gnu::noinline]] const Op* run_watched(Warp& warp, const Op* op, const Op* meeting, Mask lanes) {
  if ((warp.watched & warp.kernel().values->watches[op->index]) == 0) return op;
  for (; op != meeting; ++op) {
    for (Observer* observer : warp.worker->observers) observer->on_step(warp, *op, lanes);
    if (op->control != Control::None) break;
    if (const Mask active = enabled(warp, *op, lanes)) op->run(warp, *op, active);
  }
  return op;
}

/// Returns the first control operation, or `meeting` if that comes before.
const Op* run_straight(Warp& warp, const Op* op, const Op* meeting, Mask lanes) {
  if (warp.watched != 0) op = run_watched(warp, op, meeting, lanes);
  for (;; op += op->span) {
    for (; op < meeting && op->is_straight; op += op->span) op->run(warp, *op, lanes);
    if (op >= meeting) return meeting;
    if (op->control != Control::None) return op;
    if (const Mask active = enabled(warp, *op, lanes)) op->run(warp, *op, active);
  }
}

/// Runs the warp's last group until its lanes split, reach `meeting`, or come to anything but a
/// plain branch. `meeting` is the end of the code if no ready group stands ahead.
void run_group(Warp& warp, const Op* meeting, uint64_t turn_end) {
  const Mask lanes = warp.groups.back().lanes;
  uint32_t pc = warp.groups.back().pc;
  while (true) {
    const Op* const op = run_straight(warp, warp.ops + pc, meeting, lanes);
    if (op == meeting) {
      count_run({&warp, 1}, pc, op->index, lanes);
      pc = op->index;
      break;
    }
    count_run({&warp, 1}, pc, op->index + 1, lanes);
    const Mask taken = enabled(warp, *op, lanes);
    if (op->may_bypass_barrier) note_bypass(warp, *op, taken, lanes & ~taken);
    if (taken != 0 && (taken != lanes || op->control != Control::Branch))
      return pass_control(warp, *op, taken);
    pc = taken == 0 ? op->index + 1 : static_cast<uint32_t>(op->immediate);
    if (warp.ops + pc >= meeting ||
        (pc <= op->index && warp.executed >= std::min(turn_end, warp.slice_end)))
      break;
  }
  warp.groups.pop_back();
  warp.resume(pc, lanes);
}

Group* furthest_behind(Warp& warp) {
  const auto group = std::ranges::min_element(warp.groups, {}, [](const Group& each) {
    return each.state == Group::Ready ? each.pc : UINT32_MAX;
  });
  return group != warp.groups.end() && group->state == Group::Ready ? &*group : nullptr;
}

/// A real GPU deadlocks if a mask names lanes that are waiting for the whole block.
void check_named_lanes(Warp& warp, const Group& waiting) {
  const Op& op = warp.kernel().ops[waiting.pc];
  Mask stuck = 0;
  for (const Group& group : warp.groups) {
    if (group.state == Group::AtBarrier &&
        (group.barrier == kClusterBarrier || warp.block->barriers[group.barrier].expected == 0))
      stuck |= group.lanes & members_of(warp, op, waiting.lanes);
  }
  if (stuck == 0) return;
  const auto action = [&] {
    return "gave a warp function a mask that names lane " + std::to_string(first_lane(stuck)) +
           ", which waited at a barrier of the block instead";
  };
  record_fault(warp, op, first_lane(waiting.lanes), trace::Fault::InvalidLane, action,
               "A card hangs here. Let the mask name only the lanes that make the call, or let the "
               "whole warp make it.");
}

/// Wakes the groups that yielded, or else those that wait in vain at a collective operation.
/// Returns false if there are none. No group may be ready.
[[gnu::noinline]] bool wake_groups(Warp& warp) {
  if (warp.release([](const Group& group) { return group.state == Group::Yielded; }) != 0)
    return true;
  const auto waits = [](const Group& group) { return group.state == Group::AtCollective; };
  std::vector<Group> waiting;
  Mask present = 0;
  for (Group group = warp.take(waits); group.lanes != 0; group = warp.take(waits))
    present |= waiting.emplace_back(group).lanes;
  if (present == 0) return false;
  for (const Group& group : waiting) check_named_lanes(warp, group);
  run_collectives_together(warp, waiting);
  for (const Group& group : waiting) {
    announce_sync(warp, warp.ops[group.pc], group.lanes, present);
    warp.resume(group.pc + 1, group.lanes);
  }
  return true;
}

/// Moves the group that is furthest behind to the end, and returns where it meets the next one.
[[gnu::noinline]] const Op* pick_group(Warp& warp, Group& next) {
  std::swap(next, warp.groups.back());
  auto meeting = static_cast<uint32_t>(warp.kernel().ops.size());
  for (const Group& other : warp.groups) {
    if (other.state == Group::Ready && other.pc > warp.groups.back().pc)
      meeting = std::min(meeting, other.pc);
  }
  return warp.ops + meeting;
}

}  // namespace

void run_collective(Warp& warp, const Op& op, Mask lanes) {
  const Group group{op.index, lanes};
  for (Observer* observer : warp.worker->observers) observer->on_collective(warp, {&group, 1});
  op.run(warp, op, lanes);
  announce_sync(warp, op, lanes, lanes);
}

void pass_control(Warp& warp, const Op& op, Mask taken) {
  const Mask lanes = warp.groups.back().lanes;
  if (op.syncs_block && taken == lanes) return wait_for_block(warp, op);
  warp.groups.pop_back();
  warp.resume(op.index + 1, lanes & ~taken);
  if (taken == 0) return;
  if (taken != lanes) ++warp.states[op.index].counts.splits;
  transfer_control(warp, op, taken);
}

WARPMARK_VECTORIZED void run_warp(Warp& warp, uint64_t turn_end, bool until_whole) {
  while (!warp.is_at_rest() && warp.executed < turn_end && !(until_whole && is_whole(warp))) {
    const Op* meeting = warp.ops + warp.kernel().ops.size();
    if (warp.groups.size() > 1 || warp.groups[0].state != Group::Ready) {
      Group* const next = furthest_behind(warp);
      if (!next && !wake_groups(warp)) break;
      if (!next) continue;
      meeting = pick_group(warp, *next);
    }
    run_group(warp, meeting, turn_end);
    if (warp.block->starts_round_anew) return;
    if (warp.executed < warp.slice_end) continue;
    // The group may be spinning on a lock that another group holds.
    Group* const spinning = furthest_behind(warp);
    if (spinning && warp.kernel().threads_communicate) spinning->state = Group::Yielded;
    return;
  }
}

}  // namespace warpmark::vgpu
