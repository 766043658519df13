#include "gpu/vgpu/run/blocks.hpp"

#include <algorithm>

#include "gpu/vgpu/run/faults.hpp"
#include "support/random.hpp"

namespace warpmark::vgpu {
namespace {

std::unique_ptr<Warp> make_warp(Worker& worker) {
  const Kernel& kernel = *worker.grid->kernel;
  auto warp = std::make_unique<Warp>();
  warp->worker = &worker;
  warp->ops = kernel.ops.data();
  warp->states = worker.states.data();
  warp->frame_storage.resize(kernel.register_bytes / sizeof(Warp::CacheLine) + 1);
  warp->frame = warp->frame_storage.front().bytes.data();
  warp->predicate(kTrueSlot) = kAllLanes;
  for (const auto& [place, bits] : kernel.constants) {
    if (place.width == 0) warp->predicate(place.slot) = bits != 0 ? kAllLanes : 0;
    if (place.width == 4)
      std::fill_n(warp->lanes<uint32_t>(place.slot), kLanes, static_cast<uint32_t>(bits));
    if (place.width == 8) std::fill_n(warp->lanes<uint64_t>(place.slot), kLanes, bits);
  }
  for (const Special& special : kernel.specials) {
    if (special.is_fixed) special.fill(*warp, warp->lanes<uint32_t>(special.slot));
  }
  return warp;
}

/// A reused warp must not keep the previous warp's value in the register.
void fill_unset(Warp& warp, Register place) {
  std::fill_n(warp.frame + place.slot, std::max<size_t>(place.width * kLanes, sizeof(Mask)),
              warp.grid().fresh_byte);
}

void start_block(Worker& worker, Block& block) {
  const Grid& grid = *worker.grid;
  block.number = block.index[0] +
                 grid.blocks[0] * (block.index[1] + uint64_t{grid.blocks[1]} * block.index[2]);
  block.shared.assign(grid.shared_bytes(), grid.fresh_byte);
  block.started_threads = block.done_with_shared = 0;
  block.live_threads = static_cast<uint32_t>(trace::volume(grid.threads));
  block.barriers = {};
  block.bypassers.clear();
  block.is_sampled = Samples::includes(block.number, trace::volume(grid.blocks));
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

void start_warp(Worker& worker, Block& block) {
  // The warp that ended last is still in the CPU's cache, and its constants are in place.
  if (worker.spare_warps.empty()) worker.spare_warps.push_back(make_warp(worker));
  Warp& warp = *block.warps.emplace_back(std::move(worker.spare_warps.back()));
  worker.spare_warps.pop_back();

  const Kernel& kernel = warp.kernel();
  const DeviceFunction& entry = kernel.functions.back();
  warp.block = &block;
  warp.first_thread = block.started_threads;
  warp.alive = first_lanes(static_cast<uint32_t>(trace::volume(warp.grid().threads)) -
                           block.started_threads);
  warp.executed = warp.slept = 0;
  warp.slice_end = kTimeSlice;
  warp.groups.push_back({entry.entry, warp.alive});
  block.started_threads += kLanes;
  for (const Special& special : kernel.specials) {
    if (!special.is_fixed) special.fill(warp, warp.lanes<uint32_t>(special.slot));
  }
  for (const Register place : kernel.unset_registers) fill_unset(warp, place);
  for (Observer* observer : worker.observers) observer->on_warp_start(warp);
  if (entry.frame_bytes == 0 && kernel.call_sites.empty()) return;
  warp.last_errors = {};
  std::fill_n(warp.lanes<uint64_t>(kernel.frame_pointer), kLanes, 0);
  for (const unsigned lane : LanesOf{warp.alive}) {
    warp.local[lane].assign(entry.frame_bytes, warp.grid().fresh_byte);
    warp.calls[lane].clear();
  }
}

size_t retire_ended(Worker& worker, Block& block, size_t first, size_t count) {
  const auto begin = block.warps.begin() + static_cast<ptrdiff_t>(first);
  const auto end = begin + static_cast<ptrdiff_t>(count);
  auto kept = begin;
  for (auto warp = begin; warp != end; ++warp) {
    if ((*warp)->alive != 0) {
      std::swap(*kept++, *warp);
      continue;
    }
    worker.longest_warp = std::max(worker.longest_warp, (*warp)->executed);
    worker.longest_sleep = std::max(worker.longest_sleep, (*warp)->slept);
    (*warp)->pending_products.clear();
    worker.spare_warps.push_back(std::move(*warp));
  }
  const auto staying = static_cast<size_t>(kept - begin);
  block.warps.erase(kept, end);
  return staying;
}

size_t hash_of(const Cluster& cluster, size_t hash) {
  const auto add = [&](size_t value) { hash = scramble(hash ^ value); };
  for (const Block& block : cluster.blocks) {
    for (const auto& warp : block.warps) {
      add(std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(warp->frame), warp->kernel().register_bytes}));
      for (const Group& group : warp->groups) add(size_t{group.pc} << 32 | group.lanes);
    }
  }
  return hash;
}

void abort_cluster(Cluster& cluster, trace::Fault::Kind kind, const std::string& action) {
  const auto is_alive = [](const Block& block) { return !block.warps.empty(); };
  Warp& warp = *std::ranges::find_if(cluster.blocks, is_alive)->warps.front();
  const Group& group = warp.groups.front();
  const uint32_t pc = group.state == Group::AtBarrier ? group.pc - 1 : group.pc;
  abort_kernel(warp, warp.kernel().ops[pc], first_lane(group.lanes), kind, action);
}

}  // namespace warpmark::vgpu
