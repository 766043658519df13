#pragma once

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

struct Round {
  uint64_t operations = 0;
  /// A warp used up its time slice, as one does that spins on another block.
  bool may_be_waiting = false;
};

/// Gives each warp of the block one turn. The block is done when it has no live thread left.
Round run_block(Worker& worker, Block& block);

}  // namespace warpmark::vgpu
