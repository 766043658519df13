#pragma once

#include <utility>

#include "gpu/vgpu/value_flow.hpp"

namespace warpmark::vgpu {

/// Returns the source lane and true, or `lane` and false if the source is outside the width.
inline std::pair<unsigned, bool> shuffle_source(Shuffle mode, uint32_t operand, uint32_t limits,
                                                unsigned lane) {
  operand %= kLanes;
  const uint32_t segment = (limits >> 8) % kLanes;
  const auto bound = static_cast<int>((lane & segment) | (limits % kLanes & ~segment));
  const std::array<uint32_t, 4> sources{lane - operand, lane + operand, lane ^ operand,
                                        (lane & segment) | (operand & ~segment)};
  const auto source = static_cast<int>(sources[static_cast<size_t>(mode)]);
  const bool valid = mode == Shuffle::Up ? source >= bound : source <= bound;
  return {valid ? source : lane, valid};
}

}  // namespace warpmark::vgpu
