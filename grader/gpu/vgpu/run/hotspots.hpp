#pragma once

#include <vector>

#include "gpu/vgpu/kernel.hpp"
#include "gpu/vgpu/run/pattern.hpp"

namespace warpmark::vgpu {

/// Counts where atomics go, since the busiest place sets their pace. Places that lie far apart may
/// share a counter.
class Hotspots {
 public:
  void count(const Warp& warp, const Op& op, const std::byte* data, const Pattern& pattern);
  void add(const Hotspots& other);

  /// A turn is one update of a sector of global memory, by lanes with different addresses.
  double turns() const;
  double turns_of_busiest_sector() const;
  double turns_of_busiest_slice() const;
  /// Only the atomics that retry are counted in shared memory.
  double requests_of_busiest_word() const;

 private:
  std::vector<uint64_t> sectors_;
  std::vector<uint64_t> words_;
};

}  // namespace warpmark::vgpu
