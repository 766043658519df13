#pragma once

#include <vector>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// A copy of a struct takes its padding along: with a member, or as the bytes after one. So it is
/// in order if one of its own bytes is written, or one of so many before them.
inline uint64_t bytes_before_padding(const Op& op, uint64_t offset) {
  constexpr uint64_t kWidestAlignment = 16;
  // A debug build, whose addresses are all generic, copies it in words.
  const bool may_be_padding = op.bytes == op.elements || op.space == ptx::Space::Generic;
  return may_be_padding ? offset % kWidestAlignment : 0;
}

/// Finds reads of global and shared memory that nothing has written.
class UnwrittenReads final : public Observer {
 public:
  explicit UnwrittenReads(const Kernel& kernel) : kernel_(kernel) {}

  void on_block_start(const Block& block) override;
  void on_access(Warp& warp, const Op& op, const Request& request) override;

 private:
  const Kernel& kernel_;
  /// By seat.
  std::vector<DefinedBytes> shared_;
};

}  // namespace warpmark::vgpu
