#include "gpu/vgpu/run/barriers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

void report(const Warp& warp, uint32_t thread, uint32_t barrier_op, uint32_t other_thread,
            uint32_t other_op, const char* other_action) {
  const uint64_t block = warp.block->number;
  record_fault(warp, thread % kLanes, {barrier_op, trace::Fault::BarrierDivergence, other_op}, [&] {
    return fmt::format("{} waited at a barrier, but {} {}", name_thread(warp.grid(), block, thread),
                       name_thread(warp.grid(), block, other_thread), other_action);
  });
}

bool waits_behind(const Warp& warp, const Group& group, unsigned lane, const Bypass& bypass) {
  const auto is_left_out = [&](uint32_t op) { return std::ranges::count(bypass.barriers, op) > 0; };
  return is_left_out(group.pc - 1) ||
         std::ranges::any_of(warp.calls[lane], is_left_out, &Activation::call_pc);
}

/// Skipping a barrier is no fault if all threads skip it, and all reach it the next time.
void check_bypassers(const Block& block, const Bypassers& gone) {
  for (const Warp& warp : block.warps) {
    Mask went_too = 0;
    for (const Bypassers& others : block.bypassers) {
      if (others.bypass == gone.bypass && others.first_thread == warp.first_thread)
        went_too = others.lanes;
    }
    for (const Group& group : warp.groups) {
      const Mask lanes = group.lanes & ~went_too;
      if (group.state != Group::AtBarrier || lanes == 0 ||
          !waits_behind(warp, group, first_lane(lanes), *gone.bypass))
        continue;
      return report(warp, warp.first_thread + first_lane(lanes), group.pc - 1,
                    gone.first_thread + first_lane(gone.lanes), gone.branch, "went around it");
    }
  }
}

void check_bypassers(Block& block) {
  std::vector<const Bypass*> checked;
  for (const Bypassers& gone : block.bypassers) {
    if (std::ranges::count(checked, gone.bypass) > 0) continue;
    checked.push_back(gone.bypass);
    check_bypassers(block, gone);
  }
  block.bypassers.clear();
}

void open_if_complete(Worker& worker, Block& block, uint32_t id) {
  Barrier& barrier = block.barriers[id];
  const bool is_for_all = barrier.expected == 0;
  if (barrier.arrived == 0 ||
      barrier.arrived < (is_for_all ? block.live_threads : barrier.expected))
    return;
  barrier = {.last_arrived = barrier.arrived, .last_votes = barrier.votes};
  block.busy_barriers &= ~lane_bit(id);
  block.starts_round_anew = is_for_all && worker.grid->kernel->sees_warp_order;
  if (is_for_all) {
    if (!block.bypassers.empty()) check_bypassers(block);
    for (Observer* observer : worker.observers) observer->on_block_sync(block);
  }
  for (Warp& warp : block.warps) {
    const Mask lanes = warp.release(
        [&](const Group& group) { return group.state == Group::AtBarrier && group.barrier == id; });
    if (is_for_all || lanes == 0) continue;
    for (Observer* observer : worker.observers) observer->on_depart(warp, lanes, id);
  }
}

/// Only a barrier that is not aligned may be reached at two places.
void check_place(const Warp& warp, const Op& op, Mask lanes, Barrier& barrier) {
  const uint32_t thread = warp.first_thread + first_lane(lanes);
  if (!barrier.first_op) {
    barrier.first_op = &op;
    barrier.first_thread = thread;
  }
  const std::vector<OpNotes>& notes = warp.kernel().notes;
  const Op& first = *barrier.first_op;
  if (&first != &op && notes[first.index].site != notes[op.index].site &&
      op.immediate == kAlignedBarrier && first.immediate == kAlignedBarrier)
    report(warp, barrier.first_thread, first.index, thread, op.index, "waited at another");
}

void open_cluster_if_complete(Worker& worker, Cluster& cluster) {
  if (cluster.arrived < cluster.live_threads()) return;
  cluster.arrived = 0;
  for (Block& block : cluster.blocks) {
    for (Warp& warp : block.warps) {
      if (warp.alive == 0) continue;
      warp.at_cluster_barrier = 0;
      const Mask lanes = warp.release([](const Group& group) {
        return group.state == Group::AtBarrier && group.barrier == kClusterBarrier;
      });
      for (Observer* observer : worker.observers) observer->on_depart(warp, lanes, kClusterBarrier);
    }
  }
}

/// A thread arrives first, and then waits for the phase that it arrived in.
void use_cluster_barrier(Warp& warp, const Op& op, Mask lanes) {
  Worker& worker = *warp.worker;
  if (op.control == Control::Arrive) {
    for (Observer* observer : worker.observers) observer->on_arrive(warp, lanes, kClusterBarrier);
    warp.at_cluster_barrier |= lanes;
    warp.block->cluster->arrived += std::popcount(lanes);
    warp.resume(op.index + 1, lanes);
    return open_cluster_if_complete(worker, *warp.block->cluster);
  }
  const Mask waiting = lanes & warp.at_cluster_barrier;
  if (waiting != 0)
    warp.groups.push_back({op.index + 1, waiting, Group::AtBarrier, kClusterBarrier});
  warp.resume(op.index + 1, lanes & ~waiting);
  for (Observer* observer : worker.observers)
    observer->on_depart(warp, lanes & ~waiting, kClusterBarrier);
}

}  // namespace

WARPMARK_VECTORIZED void wait_for_block(Warp& warp, const Op& op) {
  Group& group = warp.groups.back();
  group.pc = op.index + 1;
  group.state = Group::AtBarrier;
  group.barrier = 0;
  Barrier& barrier = warp.block->barriers[0];
  warp.block->busy_barriers |= lane_bit(0);
  barrier.expected = 0;
  barrier.arrived += std::popcount(group.lanes);
  if (barrier.first_op != &op) check_place(warp, op, group.lanes, barrier);
  open_if_complete(*warp.worker, *warp.block, 0);
}

WARPMARK_VECTORIZED void arrive(Warp& warp, const Op& op, Mask lanes) {
  if (op.immediate == kOfCluster) return use_cluster_barrier(warp, op, lanes);
  Block& block = *warp.block;
  const uint32_t id = op.immediate == kOfWarpgroup
                          ? kNamedBarriers + warp.first_thread / kWarpgroupThreads
                          : warp.lanes<uint32_t>(op.slots[0])[first_lane(lanes)] % kNamedBarriers;
  Barrier& barrier = block.barriers[id];
  block.busy_barriers |= lane_bit(id);
  barrier.expected = warp.lanes<uint32_t>(op.slots[1])[first_lane(lanes)];
  // An explicit thread count counts whole warps.
  barrier.arrived += barrier.expected > 0 && lanes == warp.alive ? kLanes : std::popcount(lanes);
  barrier.votes += std::popcount(lanes & warp.predicate(op.slots[2]));
  if (barrier.expected == 0) {
    check_place(warp, op, lanes, barrier);
  } else {
    for (Observer* observer : warp.worker->observers) observer->on_arrive(warp, lanes, id);
  }
  if (op.control == Control::Arrive) {
    warp.resume(op.index + 1, lanes);
  } else {
    warp.groups.push_back({op.index + 1, lanes, Group::AtBarrier, id});
  }
  open_if_complete(*warp.worker, block, id);
}

WARPMARK_VECTORIZED void exit_lanes(Warp& warp, Mask lanes) {
  warp.alive &= ~lanes;
  warp.block->live_threads -= std::popcount(lanes);
  ++warp.worker->progress;
  for (const unsigned id : LanesOf{warp.block->live_threads > 0 ? warp.block->busy_barriers : 0})
    open_if_complete(*warp.worker, *warp.block, id);
  Cluster& cluster = *warp.block->cluster;
  if (cluster.arrived == 0) return;
  cluster.arrived -= std::popcount(lanes & warp.at_cluster_barrier);
  warp.at_cluster_barrier &= ~lanes;
  open_cluster_if_complete(*warp.worker, cluster);
}

void note_bypass(Warp& warp, const Op& branch, Mask taken, Mask not_taken) {
  std::vector<Bypassers>& all = warp.block->bypassers;
  const Bypass& bypass = warp.kernel().bypasses.at(branch.index);
  const Mask lanes = bypass.when_taken ? taken : not_taken;
  if (lanes == 0) return;
  const auto known = std::ranges::find_if(all, [&](const Bypassers& others) {
    return others.bypass == &bypass && others.first_thread == warp.first_thread;
  });
  if (known == all.end()) {
    all.push_back({&bypass, branch.index, warp.first_thread, lanes});
  } else {
    known->lanes |= lanes;
  }
}

}  // namespace warpmark::vgpu
