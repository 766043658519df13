#pragma once

#include "vgpu/kernel.hpp"
#include "vgpu/memory.hpp"
#include "vgpu/run/pattern.hpp"

namespace warpmark::vgpu {

struct Block;

/// Lanes of a warp that are about to access one region, or their block's shared memory, in bounds.
struct Request {
  /// Null for shared memory.
  const Region* region = nullptr;
  /// Where the first of the lanes goes: within the region or the shared memory, and on the host.
  uint64_t offset = 0;
  std::byte* data = nullptr;
  const Pattern* pattern = nullptr;

  uint64_t offset_of(unsigned lane) const { return offset + pattern->deltas[lane]; }
};

/// An analysis sees a launch as these events, and changes nothing but the worker's faults.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_block_start(const Block& block) = 0;
  virtual void on_access(Warp& warp, const Op& op, const Request& request) = 0;
  /// The lanes have met, at __syncwarp or another operation across lanes.
  virtual void on_warp_sync(const Warp& /*warp*/, Mask /*lanes*/) {}
  /// All live threads of the block have met.
  virtual void on_block_sync(const Block& /*block*/) {}
  /// A barrier that counts some threads only.
  virtual void on_arrive(const Warp& /*warp*/, Mask /*lanes*/, uint32_t /*barrier*/) {}
  virtual void on_depart(const Warp& /*warp*/, Mask /*lanes*/, uint32_t /*barrier*/) {}
  virtual void on_fence(const Warp& /*warp*/, Mask /*lanes*/, bool /*within_block*/) {}
};

}  // namespace warpmark::vgpu
