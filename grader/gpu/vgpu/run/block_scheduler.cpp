#include "gpu/vgpu/run/block_scheduler.hpp"

#include "gpu/vgpu/run/gang_scheduler.hpp"
#include "gpu/vgpu/run/warp_scheduler.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint32_t kShortestTurn = 128;
constexpr uint64_t kGangTurn = 1024;

}  // namespace

Round run_block(Worker& worker, Block& block) {
  const Kernel& kernel = *worker.grid->kernel;
  Round round;
  for (Warp& warp : block.warps) {
    if (warp.executed >= warp.slice_end) warp.slice_end = warp.executed + kTimeSlice;
    round.operations -= warp.executed;
  }
  // In a gang, a missing barrier would seldom spoil a result; in the sampled blocks it does.
  if (kernel.forms_gangs && !block.is_sampled) {
    run_in_gangs(block.warps, kGangTurn);
  } else {
    // Short turns take a block's warps through memory side by side, which suits the host's caches;
    // but each turn must be long enough to pay for fetching the warp's registers.
    const uint64_t turn = std::max(kShortestTurn, kernel.register_bytes / 32);
    block.starts_round_anew = false;
    for (size_t i = 0; i < block.warps.size() && !block.starts_round_anew; ++i) {
      // Atomics that came in the order of the threads would sort what a card leaves unsorted.
      Warp& warp = block.warps[kernel.sees_warp_order ? block.warps.size() - 1 - i : i];
      run_warp(warp, warp.executed + turn, false);
    }
  }
  for (const Warp& warp : block.warps) {
    round.operations += warp.executed;
    round.may_be_waiting |= warp.executed >= warp.slice_end;
    worker.longest_warp = std::max(worker.longest_warp, warp.executed);
    worker.longest_sleep = std::max(worker.longest_sleep, warp.slept);
  }
  return round;
}

}  // namespace warpmark::vgpu
