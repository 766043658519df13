#pragma once

#include <span>

#include "gpu/vgpu/streams/use.hpp"

namespace warpmark::vgpu {

/// Joins the uses of several parties that nothing orders, and finds the first bytes on which two
/// clash.
struct JointUses {
  struct Clash {
    std::array<size_t, 2> parties{};
    trace::Allocation memory;
    uint64_t address = 0;
  };
  using Rule = bool (*)(Use::Way, Use::Way);

  JointUses(std::span<const Uses> parties, Rule clashes);

  Uses uses;
  std::optional<Clash> clash;
};

/// Returns whether one of the two writes, and they are not both atomic.
bool ways_conflict(Use::Way one, Use::Way other);

}  // namespace warpmark::vgpu
