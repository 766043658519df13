#pragma once

#include <vector>

#include "gpu/ptx/module.hpp"

namespace warpmark::vgpu {

/// Orders a function's basic blocks so that a warp reconverges soonest when the lanes furthest
/// behind go first: each block after all that lead to it, and each loop in one piece. nvcc's own
/// order has no such property.
struct Flow {
  static constexpr size_t kNone = SIZE_MAX;

  struct Block {
    /// The range of instructions leaves out the branch that ends the block.
    size_t begin = 0;
    size_t end = 0;
    const ptx::Instruction* branch = nullptr;
    /// A guarded branch goes to `taken`, and all other lanes go to `next`.
    size_t taken = kNone;
    size_t next = kNone;
    bool returns = false;

    std::vector<size_t> successors() const;
  };

  /// Blocks that cannot be reached are left out.
  explicit Flow(const ptx::Function& function);

  /// Returns each block's immediate post-dominator, or kNone where there is none.
  std::vector<size_t> joins() const;

  std::vector<Block> blocks;
};

}  // namespace warpmark::vgpu
