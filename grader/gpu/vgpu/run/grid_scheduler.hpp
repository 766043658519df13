#pragma once

#include <atomic>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// The workers of one launch share this state.
struct Dispatch {
  Budget budget;
  uint64_t batch = 1;
  std::atomic<uint64_t> next_block{0};
  std::atomic<uint64_t> operations{0};
  /// Blocks before the lowest one with a fatal fault still run, as they would on one core.
  std::atomic<uint64_t> aborted_block{UINT64_MAX};
  std::atomic<bool> over_budget{false};
};

void run_blocks(Worker& worker, Dispatch& dispatch);

}  // namespace warpmark::vgpu
