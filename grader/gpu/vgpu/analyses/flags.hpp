#pragma once

#include "gpu/vgpu/analyses/order.hpp"

namespace warpmark::vgpu {

/// Follows the atomic and volatile accesses through which threads pass their fences on.
class Flags {
 public:
  Flags(const Grid& grid, Order& order);

  void start_block(const Block& block);
  void note_fence(const Warp& warp, Mask lanes, bool within_block);
  void pass(const Warp& warp, const Op& op, const Request& request);
  /// Whether a thread has polled the lane's word, which is then a flag and not data.
  bool is_polled(const Warp& warp, const Request& request, unsigned lane) const;

 private:
  /// The word that a thread has last tried to take as a lock, and its first fence since then.
  struct Lock {
    enum Fence : uint8_t { Awaited, ForBlock, ForDevice };

    uint64_t place = 0;
    Fence fence = ForDevice;
  };

  void pass_word(const Warp& warp, const Op& op, unsigned lane, uint64_t place);

  const Grid& grid_;
  Order& order_;
  /// Words that share an entry only seem to be flags. Empty if no access is volatile.
  std::vector<bool> polled_;
  /// By seat and thread. Empty if no fence is for the block only.
  std::vector<std::vector<Lock>> locks_;
};

}  // namespace warpmark::vgpu
