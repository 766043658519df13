#pragma once

#include <vector>

#include "gpu/ptx/module.hpp"

namespace warpmark::vgpu {

/// A function's basic blocks, in the order that lets a warp's lanes meet again soonest when those
/// furthest behind go first: each block after all that lead to it, and each loop in one piece.
/// nvcc's own order has no such property.
struct Flow {
  static constexpr size_t kNone = SIZE_MAX;

  struct Block {
    /// Its instructions, without the branch that ends it.
    size_t begin = 0;
    size_t end = 0;
    const ptx::Instruction* branch = nullptr;
    /// Where a guarded branch goes, and where all other lanes do.
    size_t taken = kNone;
    size_t next = kNone;
    /// Some lanes may leave the function here.
    bool returns = false;

    std::vector<size_t> successors() const;
  };

  /// Blocks that cannot be reached are left out.
  explicit Flow(const ptx::Function& function);

  /// For each block, the first that every way from it goes through; kNone if there is none.
  std::vector<size_t> joins() const;

  std::vector<Block> blocks;
};

}  // namespace warpmark::vgpu
