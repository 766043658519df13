#include "gpu/vgpu/run/blocks.hpp"

#include <algorithm>
#include <utility>

#include "gpu/vgpu/run/faults.hpp"
#include "support/random.hpp"

namespace warpmark::vgpu {
namespace {

void run_prologue(Warp& warp, Varies varies) {
  for (const Op& op : warp.kernel().prologues.at(varies)) op.run(warp, op, warp.alive);
}

void fill_constants(Warp& warp) {
  for (const auto& [place, bits] : warp.kernel().constants) {
    if (place.width == 0) warp.predicate(place.slot) = bits != 0 ? kAllLanes : 0;
    if (place.width == 4)
      std::fill_n(warp.lanes<uint32_t>(place.slot), kLanes, static_cast<uint32_t>(bits));
    if (place.width == 8) std::fill_n(warp.lanes<uint64_t>(place.slot), kLanes, bits);
  }
}

Mask threads_of(const Warp& warp, uint32_t threads) {
  return first_lanes(threads - warp.first_thread);
}

/// Makes the block's warps, with the values that stay from one block to the next.
void equip(Worker& worker, Block& block) {
  const Grid& grid = *worker.grid;
  const size_t common_lines = grid.kernel->common_bytes / kFrameLineBytes + 1;
  // An odd distance spreads a register's copies over the sets of the CPU's cache.
  const size_t own_lines = (grid.kernel->register_bytes / kFrameLineBytes + 1) | 1;
  block.warps.resize(grid.warps_per_block());
  block.frames.resize(common_lines + own_lines * block.warps.size());
  for (uint32_t index = 0; Warp & warp : block.warps) {
    warp.frames = {block.frames[common_lines + index * own_lines].bytes.data(),
                   block.frames[0].bytes.data()};
    warp.frame_stride = static_cast<uint32_t>(own_lines * kFrameLineBytes);
    warp.worker = &worker;
    warp.ops = grid.kernel->ops.data();
    warp.states = worker.states.data();
    warp.block = &block;
    warp.first_thread = index++ * kLanes;
    warp.alive = threads_of(warp, block.live_threads);
    warp.predicate(kTrueSlot) = kAllLanes;
    if (warp.first_thread == 0) {
      fill_constants(warp);
      run_prologue(warp, Never);
    }
    run_prologue(warp, ByThread);
  }
}

/// A reused warp must not keep the previous warp's value in the register.
void fill_unset(Warp& warp, Register place) {
  std::fill_n(warp.lanes<std::byte>(place.slot),
              std::max<size_t>(place.width * kLanes, sizeof(Mask)), warp.grid().fresh_byte);
}

void start_warp(Warp& warp, const Kernel& kernel) {
  const DeviceFunction& entry = kernel.functions.back();
  warp.alive = threads_of(warp, warp.block->live_threads);
  warp.executed = warp.slept = 0;
  warp.slice_end = kTimeSlice;
  warp.groups.push_back({entry.entry, warp.alive});
  warp.pending_products.clear();
  for (const Register place : kernel.unset_registers) fill_unset(warp, place);
  if (entry.frame_bytes == 0 && kernel.call_sites.empty()) return;
  warp.last_errors = {};
  std::fill_n(warp.lanes<uint64_t>(kernel.frame_pointer), kLanes, 0);
  for (const unsigned lane : LanesOf{warp.alive}) {
    warp.local[lane].assign(entry.frame_bytes, warp.grid().fresh_byte);
    warp.calls[lane].clear();
  }
}

void start_block(Worker& worker, Block& block) {
  const Grid& grid = *worker.grid;
  block.number = block.index[0] +
                 grid.blocks[0] * (block.index[1] + uint64_t{grid.blocks[1]} * block.index[2]);
  block.shared.assign(grid.shared_bytes(), grid.fresh_byte);
  block.done_with_shared = 0;
  block.live_threads = static_cast<uint32_t>(trace::volume(grid.threads));
  for (const unsigned id : LanesOf{std::exchange(block.busy_barriers, 0)}) block.barriers[id] = {};
  block.bypassers.clear();
  block.is_sampled = Samples::includes(block.number, trace::volume(grid.blocks));
  if (block.warps.empty()) equip(worker, block);
  for (Warp& warp : block.warps) start_warp(warp, *grid.kernel);
  run_prologue(block.warps.front(), ByBlock);
  for (Observer* observer : worker.observers) observer->on_block_start(block);
}

}  // namespace

void start_cluster(Worker& worker, uint64_t number, Cluster& cluster) {
  const Grid& grid = *worker.grid;
  const trace::Dim3& shape = grid.cluster;
  const trace::Dim3 corner = coordinates(
      number, {grid.blocks[0] / shape[0], grid.blocks[1] / shape[1], grid.blocks[2] / shape[2]});
  cluster.number = number;
  cluster.arrived = 0;
  for (Block& block : cluster.blocks) {
    block.index = coordinates(block.rank, shape);
    for (size_t axis = 0; axis < shape.size(); ++axis)
      block.index[axis] += corner[axis] * shape[axis];
    start_block(worker, block);
  }
}

size_t hash_of(const Cluster& cluster, size_t hash) {
  const auto add = [&](size_t value) { hash = scramble(hash ^ value); };
  for (const Block& block : cluster.blocks) {
    add(std::hash<std::string_view>()({reinterpret_cast<const char*>(block.frames.data()),
                                       std::span(block.frames).size_bytes()}));
    for (const Warp& warp : block.warps) {
      for (const Group& group : warp.groups) add(size_t{group.pc} << 32 | group.lanes);
    }
  }
  return hash;
}

void abort_cluster(Cluster& cluster, trace::Fault::Kind kind, const std::string& action) {
  Block& block = *std::ranges::find_if(cluster.blocks, &Block::live_threads);
  Warp& warp = *std::ranges::find_if(block.warps, &Warp::alive);
  const Group& group = warp.groups.front();
  const uint32_t pc = group.state == Group::AtBarrier ? group.pc - 1 : group.pc;
  abort_kernel(warp, warp.kernel().ops[pc], first_lane(group.lanes), kind, action);
}

}  // namespace warpmark::vgpu
