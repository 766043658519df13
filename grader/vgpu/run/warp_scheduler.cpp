#include "vgpu/run/warp_scheduler.hpp"

#include <algorithm>

#include "vgpu/run/calls.hpp"

namespace warpmark::vgpu {
namespace {

Mask enabled(const Warp& warp, const Op& op, Mask lanes) {
  return lanes & (warp.predicate(op.guard) ^ op.guard_flip);
}

void count(Warp& warp, uint32_t begin, uint32_t end) {
  OpCounts* counts = warp.worker->counts.data();
  ++counts[begin].executions;
  --counts[end].executions;
  warp.executed += end - begin;
}

/// Lets lanes go on at `pc`, together with any that already stand there.
void resume(Warp& warp, uint32_t pc, Mask lanes) {
  if (lanes == 0) return;
  for (Group& group : warp.groups) {
    if (group.pc != pc || group.state == Group::AtBarrier) continue;
    group = {pc, group.lanes | lanes};
    return;
  }
  warp.groups.push_back({pc, lanes});
}

/// Takes the chosen groups out of the warp and returns them.
template <class Choice>
std::vector<Group> extract(Warp& warp, Choice chosen) {
  std::vector<Group> groups;
  std::ranges::copy_if(warp.groups, std::back_inserter(groups), chosen);
  std::erase_if(warp.groups, chosen);
  return groups;
}

void open_if_complete(Block& block, uint32_t id) {
  Barrier& barrier = block.barriers[id];
  if (barrier.arrived == 0 ||
      barrier.arrived < (barrier.expected > 0 ? barrier.expected : block.live_threads))
    return;
  barrier = {.last_arrived = barrier.arrived, .last_votes = barrier.votes};
  const auto waits_here = [&](const Group& group) {
    return group.state == Group::AtBarrier && group.barrier == id;
  };
  for (const auto& warp : block.warps) {
    if (warp->groups.size() == 1 && waits_here(warp->groups[0]))
      warp->groups[0].state = Group::Ready;
    for (const Group& group : extract(*warp, waits_here)) resume(*warp, group.pc, group.lanes);
  }
}

/// Slots: the barrier's number, the threads it expects, and each thread's vote.
void arrive(Warp& warp, const Op& op, Mask lanes) {
  Block& block = *warp.block;
  const uint32_t id = warp.lanes<uint32_t>(op.slots[0])[first_lane(lanes)] % kBarriers;
  Barrier& barrier = block.barriers[id];
  barrier.expected = warp.lanes<uint32_t>(op.slots[1])[first_lane(lanes)];
  // A stated count is one of whole warps.
  barrier.arrived += barrier.expected > 0 && lanes == warp.alive ? kLanes : std::popcount(lanes);
  barrier.votes += std::popcount(lanes & warp.predicate(op.slots[2]));
  if (op.control == Control::Arrive) {
    resume(warp, op.index + 1, lanes);
  } else {
    warp.groups.push_back({op.index + 1, lanes, Group::AtBarrier, id});
  }
  open_if_complete(block, id);
}

void exit_lanes(Warp& warp, Mask lanes) {
  warp.alive &= ~lanes;
  warp.block->live_threads -= std::popcount(lanes);
  open_if_complete(*warp.block, 0);
}

void run_collective(Warp& warp, const Op& op, Mask lanes) {
  op.run(warp, op, lanes);
  resume(warp, op.index + 1, lanes);
}

void gather_for_collective(Warp& warp, const Op& op, Mask lanes) {
  const auto waits_here = [&](const Group& group) {
    return group.state == Group::AtCollective && group.pc == op.index;
  };
  for (const Group& group : extract(warp, waits_here)) lanes |= group.lanes;
  Mask members = 0;
  for (const unsigned lane : LanesOf{lanes})
    members |= warp.lanes<Mask>(op.slots[kMembersSlot])[lane];
  if ((members & warp.alive & ~lanes) == 0) return run_collective(warp, op, lanes);
  warp.groups.push_back({op.index, lanes, Group::AtCollective});
}

void transfer_control(Warp& warp, const Op& op, Mask lanes) {
  switch (op.control) {
    case Control::Branch: return resume(warp, static_cast<uint32_t>(op.immediate), lanes);
    case Control::Exit: return exit_lanes(warp, lanes);
    case Control::Barrier:
    case Control::Arrive: return arrive(warp, op, lanes);
    case Control::Collective: return gather_for_collective(warp, op, lanes);
    case Control::Call:
      for (const unsigned lane : LanesOf{lanes})
        resume(warp, enter_function(warp, op, lane), lane_bit(lane));
      return;
    case Control::Return:
      for (const unsigned lane : LanesOf{lanes})
        resume(warp, leave_function(warp, lane), lane_bit(lane));
      return;
    case Control::None: return;
  }
}

/// Runs lanes that were taken out of the warp's groups, and puts them back when they split, reach
/// `meeting_pc`, or come to anything but a plain branch.
void run_group(Warp& warp, Group group, uint32_t meeting_pc, uint64_t slice_end) {
  const Op* const ops = warp.kernel().ops.data();
  const Op* const meeting = ops + meeting_pc;
  const Mask lanes = group.lanes;
  for (uint32_t pc = group.pc;;) {
    const Op* op = ops + pc;
    for (; op != meeting && op->control == Control::None; ++op) {
      if (const Mask active = enabled(warp, *op, lanes)) op->run(warp, *op, active);
    }
    if (op == meeting) {
      count(warp, pc, meeting_pc);
      return resume(warp, meeting_pc, lanes);
    }
    count(warp, pc, op->index + 1);
    const Mask taken = enabled(warp, *op, lanes);
    if (taken != 0 && (taken != lanes || op->control != Control::Branch)) {
      resume(warp, op->index + 1, lanes & ~taken);
      return transfer_control(warp, *op, taken);
    }
    pc = taken == 0 ? op->index + 1 : static_cast<uint32_t>(op->immediate);
    if (pc >= meeting_pc) return resume(warp, pc, lanes);
    if (warp.executed >= slice_end) {
      // It may be spinning on a lock that another group holds.
      warp.groups.push_back(
          {pc, lanes, warp.kernel().threads_communicate ? Group::Yielded : Group::Ready});
      return;
    }
  }
}

/// When no group is ready: wakes those that gave way, or else those whose partners are not coming
/// to the same operation. Returns whether there were any.
bool wake_groups(Warp& warp) {
  const auto yielded =
      extract(warp, [](const Group& group) { return group.state == Group::Yielded; });
  for (const Group& group : yielded) resume(warp, group.pc, group.lanes);
  if (!yielded.empty()) return true;
  const auto waiting =
      extract(warp, [](const Group& group) { return group.state == Group::AtCollective; });
  for (const Group& group : waiting) run_collective(warp, warp.kernel().ops[group.pc], group.lanes);
  return !waiting.empty();
}

}  // namespace

void run_warp(Warp& warp, uint64_t slice) {
  const uint64_t slice_end = warp.executed + slice;
  while (warp.executed < slice_end && !warp.groups.empty()) {
    const auto next = std::ranges::min_element(warp.groups, {}, [](const Group& group) {
      return group.state == Group::Ready ? group.pc : UINT32_MAX;
    });
    if (next->state != Group::Ready) {
      if (!wake_groups(warp)) return;
      continue;
    }
    const Group group = *next;
    warp.groups.erase(next);
    auto meeting_pc = static_cast<uint32_t>(warp.kernel().ops.size());
    for (const Group& other : warp.groups) {
      if (other.state == Group::Ready && other.pc > group.pc)
        meeting_pc = std::min(meeting_pc, other.pc);
    }
    run_group(warp, group, meeting_pc, slice_end);
  }
}

}  // namespace warpmark::vgpu
