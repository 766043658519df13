#pragma once

#include "gpu/vgpu/analyses/order.hpp"

namespace warpmark::vgpu {

/// Follows the atomic and volatile accesses through which threads publish their fences.
class Flags {
 public:
  Flags(const Grid& grid, Order& order);

  void start_block(const Block& block);
  void note_fence(const Warp& warp, Mask lanes, bool within_block);
  void pass(const Warp& warp, const Op& op, const Request& request);
  /// A word that some thread has polled is a flag, and not data.
  bool is_polled(const Request& request, unsigned lane) const;

 private:
  /// Records the word that a thread last tried to lock, and the scope of its next fence.
  struct Lock {
    enum Fence : uint8_t { Awaited, ForBlock, ForDevice };

    uint64_t place = 0;
    Fence fence = ForDevice;
  };

  void pass_word(const Warp& warp, const Op& op, unsigned lane, uint64_t place);

  const Grid& grid_;
  Order& order_;
  /// A hash collision makes data look like a flag. The table is empty if no access is volatile.
  std::vector<bool> polled_;
  std::vector<std::vector<Lock>> locks_;
};

}  // namespace warpmark::vgpu
