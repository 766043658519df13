#include "vgpu/run/block_scheduler.hpp"

#include <algorithm>

#include "vgpu/run/faults.hpp"
#include "vgpu/run/warp_scheduler.hpp"

namespace warpmark::vgpu {
namespace {

/// Operations in a warp's turn: few where threads may be waiting for each other.
constexpr uint64_t kShortSlice = 1 << 9;
constexpr uint64_t kLongSlice = 1 << 16;

std::unique_ptr<Warp> make_warp(Worker& worker) {
  const Kernel& kernel = *worker.grid->kernel;
  auto warp = std::make_unique<Warp>();
  warp->worker = &worker;
  warp->frame_storage.resize(kernel.register_bytes / sizeof(Warp::CacheLine) + 1);
  warp->frame = warp->frame_storage.front().bytes.data();
  warp->predicate(kTrueSlot) = kAllLanes;
  for (const auto& [place, bits] : kernel.constants) {
    if (place.width == 0) warp->predicate(place.slot) = bits != 0 ? kAllLanes : 0;
    if (place.width == 4)
      std::fill_n(warp->lanes<uint32_t>(place.slot), kLanes, static_cast<uint32_t>(bits));
    if (place.width == 8) std::fill_n(warp->lanes<uint64_t>(place.slot), kLanes, bits);
  }
  return warp;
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
  warp.executed = 0;
  warp.groups.push_back({entry.entry, warp.alive});
  block.started_threads += kLanes;
  for (const Special& special : kernel.specials)
    special.fill(warp, warp.lanes<uint32_t>(special.slot));
  if (entry.frame_bytes == 0 && kernel.call_sites.empty()) return;
  std::fill_n(warp.lanes<uint64_t>(kernel.frame_pointer), kLanes, 0);
  for (const unsigned lane : LanesOf{warp.alive}) {
    warp.local[lane].assign(entry.frame_bytes, std::byte{});
    warp.calls[lane].clear();
  }
}

}  // namespace

void start_block(const Grid& grid, uint64_t number, Block& block) {
  block.number = number;
  block.index = coordinates(number, grid.blocks);
  block.shared.assign(grid.kernel->static_shared_bytes + grid.dynamic_shared_bytes, std::byte{});
  block.started_threads = 0;
  block.live_threads = static_cast<uint32_t>(trace::volume(grid.threads));
  block.barriers = {};
}

uint64_t run_block(Worker& worker, Block& block) {
  const uint64_t slice = worker.grid->kernel->threads_communicate ? kShortSlice : kLongSlice;
  const uint64_t threads = trace::volume(worker.grid->threads);
  uint64_t executed = 0;
  for (size_t turn = 0; turn < block.warps.size() || block.started_threads < threads;) {
    if (turn == block.warps.size()) start_warp(worker, block);
    Warp& warp = *block.warps[turn];
    const uint64_t before = warp.executed;
    run_warp(warp, slice);
    executed += warp.executed - before;
    if (warp.alive != 0) {
      ++turn;
      continue;
    }
    worker.longest_warp = std::max(worker.longest_warp, warp.executed);
    worker.spare_warps.push_back(std::move(block.warps[turn]));
    block.warps.erase(block.warps.begin() + static_cast<ptrdiff_t>(turn));
  }
  if (executed == 0)
    abort_block(block, trace::Fault::Deadlock, "waits at a barrier that will never open");
  return executed;
}

void abort_block(Block& block, trace::Fault::Kind kind, const std::string& deed) {
  Warp& warp = *block.warps.front();
  const Group& group = warp.groups.front();
  const uint32_t pc = group.state == Group::AtBarrier ? group.pc - 1 : group.pc;
  abort_kernel(warp, warp.kernel().ops[pc], first_lane(group.lanes), kind, deed);
}

}  // namespace warpmark::vgpu
