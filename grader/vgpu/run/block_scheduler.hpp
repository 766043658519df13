#pragma once

#include "vgpu/run/state.hpp"

namespace warpmark::vgpu {

void start_block(const Grid& grid, uint64_t number, Block& block);

/// Gives each warp of the block one turn, and returns the operations they ran. The block is done
/// when it has no live thread left.
uint64_t run_block(Worker& worker, Block& block);

/// Ends the kernel with a fault at the place where the block's first warp stands.
[[noreturn]] void abort_block(Block& block, trace::Fault::Kind kind, const std::string& deed);

}  // namespace warpmark::vgpu
