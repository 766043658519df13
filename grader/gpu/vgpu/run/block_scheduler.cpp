#include "gpu/vgpu/run/block_scheduler.hpp"

#include <algorithm>

#include "gpu/vgpu/run/faults.hpp"
#include "gpu/vgpu/run/warp_scheduler.hpp"
#include "support/random.hpp"

namespace warpmark::vgpu {
namespace {

std::unique_ptr<Warp> make_warp(Worker& worker) {
  const Kernel& kernel = *worker.grid->kernel;
  auto warp = std::make_unique<Warp>();
  warp->worker = &worker;
  warp->states = worker.states.data();
  warp->frame_storage.resize(kernel.register_bytes / sizeof(Warp::CacheLine) + 1);
  warp->frame = warp->frame_storage.front().bytes.data();
  warp->forms.resize(Affine::index_of(kernel.register_bytes) + 1);
  warp->predicate(kTrueSlot) = kAllLanes;
  for (const auto& [place, bits] : kernel.constants) {
    if (place.width == 0) warp->predicate(place.slot) = bits != 0 ? kAllLanes : 0;
    if (place.width == 4)
      std::fill_n(warp->lanes<uint32_t>(place.slot), kLanes, static_cast<uint32_t>(bits));
    if (place.width > 0)
      warp->form(place.slot) = {place.width == 4 ? static_cast<uint32_t>(bits) : bits, 0, true};
    if (place.width == 8) std::fill_n(warp->lanes<uint64_t>(place.slot), kLanes, bits);
  }
  return warp;
}

WARPMARK_VECTORIZED Affine form_of(const uint32_t* values) {
  const uint32_t stride = values[1] - values[0];
  uint32_t strays = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    strays |= values[lane] ^ (values[0] + lane * stride);
  return {values[0], stride, strays == 0};
}

/// A reused warp must not keep the previous warp's value in the register.
void fill_unset(Warp& warp, Register place) {
  std::fill_n(warp.frame + place.slot, std::max<size_t>(place.width * kLanes, sizeof(Mask)),
              warp.grid().fresh_byte);
  if (place.width > 0) warp.form(place.slot) = {};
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
    special.fill(warp, warp.lanes<uint32_t>(special.slot));
    warp.form(special.slot) = form_of(warp.lanes<uint32_t>(special.slot));
  }
  for (const Register place : kernel.unset_registers) fill_unset(warp, place);
  for (Observer* observer : worker.observers) observer->on_warp_start(warp);
  if (entry.frame_bytes == 0 && kernel.call_sites.empty()) return;
  std::fill_n(warp.lanes<uint64_t>(kernel.frame_pointer), kLanes, 0);
  for (const unsigned lane : LanesOf{warp.alive}) {
    warp.local[lane].assign(entry.frame_bytes, warp.grid().fresh_byte);
    warp.calls[lane].clear();
  }
}

}  // namespace

void start_block(Worker& worker, uint64_t number, Block& block) {
  const Grid& grid = *worker.grid;
  block.number = number;
  block.index = coordinates(number, grid.blocks);
  block.shared.assign(grid.kernel->static_shared_bytes + grid.dynamic_shared_bytes,
                      grid.fresh_byte);
  block.started_threads = 0;
  block.live_threads = static_cast<uint32_t>(trace::volume(grid.threads));
  block.barriers = {};
  block.bypassers.clear();
  block.is_sampled = Samples::includes(number, trace::volume(grid.blocks));
  block.is_watched = block.is_sampled || !worker.observers.empty();
  for (Observer* observer : worker.observers) observer->on_block_start(block);
}

Round run_block(Worker& worker, Block& block) {
  const uint64_t threads = trace::volume(worker.grid->threads);
  Round round;
  for (size_t turn = 0; turn < block.warps.size() || block.started_threads < threads;) {
    if (turn == block.warps.size()) start_warp(worker, block);
    Warp& warp = *block.warps[turn];
    const uint64_t before = warp.executed;
    round.may_be_waiting |= run_warp(warp);
    round.operations += warp.executed - before;
    if (warp.alive != 0) {
      ++turn;
      continue;
    }
    worker.longest_warp = std::max(worker.longest_warp, warp.executed);
    worker.longest_sleep = std::max(worker.longest_sleep, warp.slept);
    worker.spare_warps.push_back(std::move(block.warps[turn]));
    block.warps.erase(block.warps.begin() + static_cast<ptrdiff_t>(turn));
  }
  if (round.operations == 0)
    abort_block(block, trace::Fault::Deadlock, "waits at a barrier that will never open");
  return round;
}

size_t hash_of(const Block& block, size_t hash) {
  const auto add = [&](size_t value) { hash = scramble(hash ^ value); };
  for (const auto& warp : block.warps) {
    add(std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(warp->frame), warp->kernel().register_bytes}));
    for (const Affine& form : warp->forms) add(scramble(form.base) + form.stride);
    for (const Group& group : warp->groups) add(size_t{group.pc} << 32 | group.lanes);
  }
  return hash;
}

void abort_block(Block& block, trace::Fault::Kind kind, const std::string& action) {
  Warp& warp = *block.warps.front();
  const Group& group = warp.groups.front();
  const uint32_t pc = group.state == Group::AtBarrier ? group.pc - 1 : group.pc;
  abort_kernel(warp, warp.kernel().ops[pc], first_lane(group.lanes), kind, action);
}

}  // namespace warpmark::vgpu
