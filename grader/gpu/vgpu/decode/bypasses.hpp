#pragma once

#include "gpu/vgpu/decode/flow.hpp"
#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

struct PlacedBlock {
  uint32_t begin = 0;
  uint32_t end = 0;
  /// If the block has a guarded branch, these are its operation and its target block.
  uint32_t branch = 0;
  size_t target = Flow::kNone;
};

/// Marks the branches by which a thread can skip a barrier and go on working. A thread that skips
/// one on its way out is harmless, since barriers do not wait for threads that have ended.
void find_bypasses(const Flow& flow, const std::vector<PlacedBlock>& placed, Kernel& kernel);

}  // namespace warpmark::vgpu
