#pragma once

#include <atomic>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// What the workers of one launch share.
struct Dispatch {
  Budget budget;
  /// Blocks that a worker takes at once.
  uint64_t batch = 1;
  std::atomic<uint64_t> next_block{0};
  std::atomic<uint64_t> operations{0};
  /// The lowest block with a fatal fault. Those before it still run, as they would on one core.
  std::atomic<uint64_t> aborted_block{UINT64_MAX};
  std::atomic<bool> over_budget{false};
};

/// Takes blocks and runs them until there are none left.
void run_blocks(Worker& worker, Dispatch& dispatch);

}  // namespace warpmark::vgpu
