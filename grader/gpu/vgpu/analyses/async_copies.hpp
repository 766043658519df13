#pragma once

#include <map>
#include <vector>

#include "gpu/vgpu/analyses/order.hpp"

namespace warpmark::vgpu {

/// Finds uses of shared memory that an asynchronous copy may not have filled yet. A copy is done
/// once the thread that began it has waited, or the mbarrier that it was handed to has been seen
/// to open. A thread's copies are numbered, and each wait covers all up to a number.
class AsyncCopies final : public Observer {
 public:
  AsyncCopies(const Grid& grid, const Order& order)
      : grid_(grid), order_(order), has_raced_enough_(grid.kernel->ops.size()) {}

  bool sees(const Op& op) const override { return op.space != ptx::Space::Global; }
  void on_block_start(Block& block) override;
  void on_access(Warp& first, const Op& op, const Request& request) override {
    for_each_warp(first, request, [&](Warp& warp, const Request& own) { observe(warp, op, own); });
  }
  void on_block_sync(const Block& block) override;
  void on_commit(const Warp& warp, Mask lanes) override;
  void on_copy_wait(const Warp& warp, Mask lanes, uint64_t left) override;

 private:
  struct Copy {
    uint64_t number = 0;
    uint32_t thread = 0;
    uint32_t op = 0;
  };

  struct Wait {
    uint64_t last_copy = 0;
    uint64_t time = 0;
  };

  struct Copier {
    uint64_t begun = 0;
    uint64_t settled = 0;
    /// This lists the last copy of each batch that has not been waited for.
    std::vector<uint64_t> batches;
    /// A block-wide barrier clears the waits, and counts the copies they cover as `settled`.
    std::vector<Wait> waits;
  };

  struct BlockState {
    std::vector<Copy> words;
    std::vector<Copier> threads;
    /// An mbarrier's offset and phase map to the last copy that each thread handed to it.
    std::map<std::pair<uint64_t, bool>, std::vector<uint64_t>> handed_over;
  };

  void observe(Warp& warp, const Op& op, const Request& request);
  uint32_t copier_of(const Warp& warp, const Request& request, unsigned lane) const;
  void use_barrier(BlockState& block_state, const Warp& warp, const Request& request,
                   bool awaits) const;
  void check(const BlockState& block_state, const Copy& copy, Warp& warp, const Op& op,
             const Request& request, unsigned lane);

  const Grid& grid_;
  const Order& order_;
  std::vector<BlockState> block_states_;
  std::vector<char> has_raced_enough_;
};

}  // namespace warpmark::vgpu
