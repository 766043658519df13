#pragma once

#include <atomic>
#include <functional>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// The workers of one launch share this state.
struct Dispatch {
  Budget budget;
  /// Workers take batches of so many clusters.
  uint64_t batch_size = 1;
  std::atomic<uint64_t> next_batch{0};
  std::atomic<uint64_t> operations{0};
  /// Blocks before the lowest one with a fatal fault still run, as they would on one core.
  std::atomic<uint64_t> aborted_block{UINT64_MAX};
  std::atomic<bool> over_budget{false};
  std::atomic<bool> gave_up{false};
  AtomicQueue atomics;
  /// The first worker calls this once, if the launch proves long, with the most helpers worth
  /// having.
  std::function<void(uint64_t)> call_helpers;
  const Worker* first_worker = nullptr;
};

void run_blocks(Worker& worker, Dispatch& dispatch);

}  // namespace warpmark::vgpu
