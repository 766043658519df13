#pragma once

#include <vector>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Copying a struct also reads its padding. Such a copy is accepted if one of its own bytes is
/// written, or one of the returned number of bytes before them.
inline uint64_t bytes_before_padding(const Op& op, uint64_t offset) {
  constexpr uint64_t kWidestAlignment = 16;
  // A debug build, whose addresses are all generic, copies padding in words.
  const bool may_be_padding = op.bytes == op.elements || op.space == ptx::Space::Generic;
  return may_be_padding ? offset % kWidestAlignment : 0;
}

class UnwrittenReads final : public Observer {
 public:
  explicit UnwrittenReads(const Kernel& kernel) : kernel_(kernel) {}

  void on_block_start(const Block& block) override;
  void on_access(Warp& warp, const Op& op, const Request& request) override;

 private:
  const Kernel& kernel_;
  std::vector<DefinedBytes> shared_;
};

}  // namespace warpmark::vgpu
