#pragma once

#include <cstdint>

namespace warpmark {

/// This is SplitMix64's finaliser, which gives the same bits on every platform.
constexpr uint64_t scramble(uint64_t x) {
  x += 0x9E3779B97F4A7C15;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

}  // namespace warpmark
