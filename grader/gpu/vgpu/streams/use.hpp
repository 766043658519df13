#pragma once

#include <vector>

#include "gpu/trace/trace.hpp"
#include "gpu/vgpu/streams/byte_set.hpp"

namespace warpmark::vgpu {

/// What one piece of work does with some bytes of one allocation.
struct Use {
  /// Atomic accesses, and volatile ones with them, do not race with each other. Whoever sees a
  /// signal, which is a flag's store or an atomic after a fence, may have waited for it.
  enum Way : uint8_t { Read, AtomicRead, Write, AtomicWrite, Signal, kWays };

  /// An allocation of CUDA's, or a range that the program has pinned itself.
  trace::Allocation memory;
  Way way = Read;
  ByteSet bytes;

  bool writes() const { return way >= Write; }
  bool is_atomic() const { return way != Read && way != Write; }
};

using Uses = std::vector<Use>;

}  // namespace warpmark::vgpu
