#include "gpu/vgpu/run/block_scheduler.hpp"

#include "gpu/vgpu/run/blocks.hpp"
#include "gpu/vgpu/run/gang_scheduler.hpp"
#include "gpu/vgpu/run/warp_scheduler.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint32_t kShortestTurn = 128;
constexpr uint64_t kGangTurn = 1024;
/// The registers of a gang should stay in the CPU's nearest caches.
constexpr uint32_t kGangRegisterBytes = 96 << 10;

/// Gangs change the order of the warps. That shows only in a kernel whose threads communicate or
/// print, in the samples, and in findings, at which a trial gives up.
size_t gang_size(const Worker& worker, const Block& block) {
  const Kernel& kernel = *worker.grid->kernel;
  if (kernel.threads_communicate || !kernel.call_sites.empty() || block.is_sampled ||
      (!worker.observers.empty() && !worker.is_on_trial))
    return 1;
  return std::clamp<size_t>(std::bit_floor(kGangRegisterBytes / kernel.register_bytes), 1,
                            kLargestGang);
}

}  // namespace

Round run_block(Worker& worker, Block& block) {
  // Short turns take a block's warps through memory side by side, which suits the host's caches;
  // but each turn must be long enough to pay for fetching the warp's registers.
  const uint64_t turn = std::max(kShortestTurn, worker.grid->kernel->register_bytes / 32);
  const uint64_t threads = trace::volume(worker.grid->threads);
  const size_t most = gang_size(worker, block);
  Round round;
  for (size_t at = 0; at < block.warps.size() || block.started_threads < threads;) {
    while (block.warps.size() < at + most && block.started_threads < threads)
      start_warp(worker, block);
    const auto warps = std::span(block.warps).subspan(at, std::min(most, block.warps.size() - at));
    for (const auto& warp : warps) {
      if (warp->executed >= warp->slice_end) warp->slice_end = warp->executed + kTimeSlice;
      round.operations -= warp->executed;
    }
    if (warps.size() > 1) {
      run_in_gangs(warps, kGangTurn);
    } else {
      run_warp(*warps[0], warps[0]->executed + turn, false);
    }
    for (const auto& warp : warps) {
      round.operations += warp->executed;
      round.may_be_waiting |= warp->executed >= warp->slice_end;
    }
    at += retire_ended(worker, block, at, warps.size());
  }
  return round;
}

}  // namespace warpmark::vgpu
