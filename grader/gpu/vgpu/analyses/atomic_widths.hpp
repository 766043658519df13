#pragma once

#include <map>
#include <set>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Finds atomics whose width differs from that of the data, as the kernel's parameters declare it.
/// Compare-and-swap, exchanges and bit operations are right in any width.
class AtomicWidths final : public Observer {
 public:
  explicit AtomicWidths(const Grid& grid);

  bool may_differ() const;

  bool sees(const Op& op) const override { return op.access == AccessKind::Atomic; }
  void on_access(Warp& first, const Op& op, const Request& request) override {
    for_each_warp(first, request, [&](Warp& warp, const Request& own) { observe(warp, op, own); });
  }

 private:
  void observe(Warp& warp, const Op& op, const Request& request);
  void check_narrower(Warp& warp, const Op& op, const Request& request, ptx::Type data);

  const Kernel& kernel_;
  std::map<uint64_t, ptx::Type> pointees_;
  /// A kernel that updates the upper halves too has split the numbers on purpose.
  bool uses_upper_halves_ = false;
  std::set<uint32_t> narrower_ops_;
};

}  // namespace warpmark::vgpu
