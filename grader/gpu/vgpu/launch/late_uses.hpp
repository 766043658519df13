#pragma once

#include "gpu/vgpu/streams/launch_uses.hpp"

namespace warpmark::vgpu {

/// Lists what a grid uses after it has launched a child. Nothing can order such a use after the
/// child's work, since a kernel cannot wait for its children.
class LateUses final : public Observer {
 public:
  struct Access {
    ByteRange range;
    Use::Way way = Use::Read;
    /// So many children had been launched.
    size_t children = 0;
    uint32_t op = 0;
  };

  explicit LateUses(const Kernel& kernel) : kernel_(kernel) {}

  bool sees(const Op& op) const override { return op.space != ptx::Space::Shared; }
  void on_child(const Warp& /*warp*/, unsigned /*lane*/) override { ++children_; }
  void on_access(Warp& first, const Op& op, const Request& request) override;

  /// Returns an access that came after the launch of that child and races with its uses, or null.
  const Access* race_with(size_t child, const Uses& uses);

 private:
  const Kernel& kernel_;
  size_t children_ = 0;
  std::vector<Access> accesses_;
  bool is_sorted_ = false;
};

/// Several grids often store one value into a flag, so only a read or an atomic makes a race.
bool relatives_clash(Use::Way one, Use::Way other);

}  // namespace warpmark::vgpu
