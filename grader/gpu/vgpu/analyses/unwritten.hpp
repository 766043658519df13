#pragma once

#include <vector>

#include "gpu/vgpu/run/state.hpp"
#include "gpu/vgpu/streams/launch_uses.hpp"

namespace warpmark::vgpu {

/// Copying a struct also reads its padding. Such a copy is accepted if one of its own bytes is
/// written, or one of the returned number of bytes before them.
inline uint64_t bytes_before_padding(const Op& op, uint64_t offset) {
  constexpr uint64_t kWidestAlignment = 16;
  // A debug build, whose addresses are all generic, copies padding in words.
  const bool may_be_padding = op.bytes == op.elements || op.space == ptx::Space::Generic;
  return may_be_padding ? offset % kWidestAlignment : 0;
}

/// A region's own record is updated only after the launch, from the bytes that `uses` has seen
/// written.
class UnwrittenReads final : public Observer {
 public:
  UnwrittenReads(const Kernel& kernel, LaunchUses& uses) : kernel_(kernel), uses_(uses) {}

  bool sees(const Op& op) const override {
    return op.access != AccessKind::Store || op.space != ptx::Space::Global;
  }
  void on_block_start(Block& block) override;
  void on_access(Warp& warp, const Op& op, const Request& request) override;

 private:
  uint64_t count_unwritten(const Request& request, uint64_t offset, uint64_t count);
  bool reads_unwritten(const Op& op, const Request& request, uint64_t offset);
  void check(Warp& warp, const Op& op, const Request& request);
  void use_incomplete(Warp& warp, const Op& op, const Request& request, DefinedBytes& defined);

  const Kernel& kernel_;
  LaunchUses& uses_;
  std::vector<DefinedBytes> shared_;
};

}  // namespace warpmark::vgpu
