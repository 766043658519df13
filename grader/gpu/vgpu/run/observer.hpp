#pragma once

#include <span>

#include "gpu/vgpu/kernel.hpp"
#include "gpu/vgpu/memory.hpp"
#include "gpu/vgpu/run/pattern.hpp"

namespace warpmark::vgpu {

struct Block;
struct Group;

/// A request is an in-bounds access that one warp or several neighbours are about to make, to one
/// region or shared memory. An observer never sees several warps write to the same bytes at once.
struct Request {
  /// The region is null for shared memory.
  const Region* region = nullptr;
  /// Shared memory belongs to this block, which may be another one of the warp's cluster.
  const Block* owner = nullptr;
  /// The first active lane accesses this offset, which lies at `data` on the host.
  uint64_t offset = 0;
  std::byte* data = nullptr;
  const Pattern* pattern = nullptr;
  /// Each further warp repeats the pattern `step` bytes further on.
  uint32_t warps = 1;
  int32_t step = 0;

  uint64_t offset_of(unsigned lane) const { return offset + pattern->deltas[lane]; }

  /// Calls `visit(offset, bytes)` for each stretch of neighbouring elements.
  template <class Visit>
  void for_each_stretch(Visit visit) const {
    pattern->for_each_run([&](unsigned first, int64_t lanes) {
      const int64_t bytes = lanes * pattern->bytes;
      if (step == bytes) return visit(offset_of(first), bytes * warps);
      for (int64_t warp = 0; warp < warps; ++warp) visit(offset_of(first) + warp * step, bytes);
    });
  }
};

/// An analysis sees a launch as these events, and changes no value that is defined.
class Observer {
 public:
  virtual ~Observer() = default;

  /// This stands for the observer in masks of the worker's observers.
  Mask bit = 0;

  /// on_access is called only for the operations that this accepts.
  virtual bool sees(const Op& /*op*/) const { return true; }
  virtual void on_block_start(Block& /*block*/) {}
  virtual void on_access(Warp& warp, const Op& op, const Request& request) = 0;
  /// The lanes have synchronised, at __syncwarp or another collective operation.
  virtual void on_warp_sync(const Warp& /*warp*/, Mask /*lanes*/) {}
  virtual void on_block_sync(const Block& /*block*/) {}
  /// These two are called for a barrier that counts only some of the block's threads, and for the
  /// cluster's.
  virtual void on_arrive(const Warp& /*warp*/, Mask /*lanes*/, uint32_t /*barrier*/) {}
  virtual void on_depart(const Warp& /*warp*/, Mask /*lanes*/, uint32_t /*barrier*/) {}
  virtual void on_fence(const Warp& /*warp*/, Mask /*lanes*/, bool /*within_block*/) {}
  /// The lane has launched the grid that is now the last of Worker::children.
  virtual void on_child(const Warp& /*warp*/, unsigned /*lane*/) {}
  /// The lanes' asynchronous copies since the last commit become a batch.
  virtual void on_commit(const Warp& /*warp*/, Mask /*lanes*/) {}
  /// The lanes wait for all their batches but the newest `left`.
  virtual void on_copy_wait(const Warp& /*warp*/, Mask /*lanes*/, uint64_t /*left*/) {}
  virtual void on_collective(Warp& /*warp*/, std::span<const Group> /*groups*/) {}
  /// The lanes have reached an operation that Warp::watched selects. Its guard is not applied.
  virtual void on_step(Warp& /*warp*/, const Op& /*op*/, Mask /*lanes*/) {}
};

}  // namespace warpmark::vgpu
