#pragma once

#include <cstdint>

/// An mbarrier's eight bytes are opaque. Here they hold, from the lowest bit: the arrivals that
/// this phase still lacks, those that each phase expects, the bytes still to come, and the phase.
namespace warpmark::vgpu::mbarrier {

inline constexpr unsigned kCountBits = 20;
inline constexpr uint64_t kCountMask = (uint64_t{1} << kCountBits) - 1;
inline constexpr uint64_t kPhase = uint64_t{1} << 63;

constexpr uint64_t expecting(uint64_t count) { return count << kCountBits | count; }

/// Arrivals that are encoded with `expecting` also lower the count for all later phases.
constexpr uint64_t updated(uint64_t old, uint64_t arrivals, uint64_t bytes) {
  const uint64_t counts = (old - arrivals + (bytes << 2 * kCountBits)) & ~kPhase;
  const uint64_t expected = counts >> kCountBits & kCountMask;
  return counts == expected << kCountBits ? (~old & kPhase) | expecting(expected)
                                          : (old & kPhase) | counts;
}

}  // namespace warpmark::vgpu::mbarrier
