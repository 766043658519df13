#pragma once

#include <cstdint>

namespace warpmark::vgpu {

/// Permutes the 16-byte pieces within each span of shared memory by the number of their 128-byte
/// line.
constexpr uint64_t swizzled(uint64_t address, uint64_t span_bytes) {
  return span_bytes == 0 ? address : address ^ (address >> 3 & (span_bytes - 16));
}

}  // namespace warpmark::vgpu
