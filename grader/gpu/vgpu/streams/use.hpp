#pragma once

#include <vector>

#include "gpu/trace/trace.hpp"
#include "gpu/vgpu/streams/byte_set.hpp"

namespace warpmark::vgpu {

struct Use {
  /// Atomic and volatile accesses do not race with each other. A Signal is a flag's store or an
  /// atomic after a fence, and whoever reads it may have waited for it.
  enum Way : uint8_t { Read, AtomicRead, Write, AtomicWrite, Signal, kWays };

  /// The memory is a CUDA allocation, or a range that the program has pinned itself.
  trace::Allocation memory;
  Way way = Read;
  ByteSet bytes;

  bool writes() const { return way >= Write; }
  bool is_atomic() const { return way != Read && way != Write; }
};

using Uses = std::vector<Use>;

}  // namespace warpmark::vgpu
