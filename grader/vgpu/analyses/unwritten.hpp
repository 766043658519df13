#pragma once

#include <vector>

#include "vgpu/run/state.hpp"

namespace warpmark::vgpu {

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
