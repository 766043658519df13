#pragma once

#include <algorithm>
#include <bit>

#include "gpu/vgpu/analyses/order.hpp"

namespace warpmark::vgpu {

/// A stamp packs an access, from the low bits: thread, block, time, operation, flags. 0 is none.
using Stamp = uint64_t;

/// The widths of a stamp's fields depend on the launch. A time that does not fit is stored as an
/// earlier one, which can hide a race but cannot invent one.
class StampFormat {
 public:
  static constexpr Stamp kWrites = Stamp{1} << 63;
  /// Several threads stored the same value.
  static constexpr Stamp kAgreed = Stamp{1} << 62;

  explicit StampFormat(const Grid& grid)
      : time_shift_(kThreadBits + static_cast<unsigned>(std::bit_width(
                                      std::min(trace::volume(grid.blocks), kMostBlocks - 1)))),
        op_shift_(62 - static_cast<unsigned>(std::bit_width(grid.kernel->ops.size()))) {}

  /// Returns the stamp of lane 0; adding a lane's number gives that lane's.
  Stamp make(const Warp& warp, const Op& op, uint64_t time) const {
    return warp.first_thread | (warp.block->number << kThreadBits & who()) |
           std::min(time, who_and_when() >> time_shift_) << time_shift_ |
           Stamp{op.index} << op_shift_ | (op.access == AccessKind::Load ? 0 : kWrites);
  }

  Stamp who() const { return (Stamp{1} << time_shift_) - 1; }
  Stamp who_and_when() const { return (Stamp{1} << op_shift_) - 1; }
  Stamp when() const { return who_and_when() & ~who(); }
  uint32_t op_of(Stamp stamp) const {
    return static_cast<uint32_t>((stamp & ~kWrites & ~kAgreed) >> op_shift_);
  }

  /// The block field may wrap, so this picks the last matching block up to `latest_block`.
  Moment moment_of(Stamp stamp, uint64_t latest_block) const {
    const uint64_t age = (latest_block - (stamp >> kThreadBits)) & who() >> kThreadBits;
    return {latest_block - age, static_cast<uint32_t>(stamp % (1 << kThreadBits)),
            (stamp & when()) >> time_shift_};
  }

 private:
  static constexpr unsigned kThreadBits = 10;
  static constexpr uint64_t kMostBlocks = uint64_t{1} << 24;

  unsigned time_shift_;
  unsigned op_shift_;
};

}  // namespace warpmark::vgpu
