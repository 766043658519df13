#pragma once

#include <deque>
#include <map>

#include "gpu/vgpu/analyses/conflicts.hpp"
#include "gpu/vgpu/analyses/flags.hpp"
#include "gpu/vgpu/analyses/load_list.hpp"
#include "gpu/vgpu/analyses/shadow.hpp"

namespace warpmark::vgpu {

/// Finds data races within one launch, in shared and in global memory. Each granule keeps up to
/// three accesses, and each new access is checked against them.
class Races final : public Observer {
 public:
  /// Beyond `most_bytes` of shadow, the oldest accesses are forgotten.
  Races(const Grid& grid, ShadowPool& pool, uint64_t most_bytes);

  void on_block_start(const Block& block) override;
  void on_access(Warp& warp, const Op& op, const Request& request) override;
  void on_warp_sync(const Warp& warp, Mask lanes) override { order_.sync_warp(warp, lanes); }
  void on_block_sync(const Block& block) override;
  void on_arrive(const Warp& warp, Mask lanes, uint32_t barrier) override;
  void on_depart(const Warp& warp, Mask lanes, uint32_t barrier) override;
  void on_fence(const Warp& warp, Mask lanes, bool within_block) override {
    order_.fence(warp, lanes, within_block);
    flags_.note_fence(warp, lanes, within_block);
  }

  const Order& order() const { return order_; }
  bool has_forgotten() const { return has_forgotten_; }

 private:
  /// An Array is a region during the launch, or a block's shared memory between two barriers. Most
  /// are only read, so loads are merely listed until something writes.
  struct Array {
    explicit Array(ShadowPool& pool) : shadow(pool) {}

    Shadow shadow;
    bool is_written = false;
    LoadList loads;
  };

  struct BlockState {
    explicit BlockState(ShadowPool& pool) : shared(pool) {}

    Array shared;
    /// Each warp records the lanes that have run a store, by the store's index modulo 16.
    std::vector<std::array<Mask, 16>> storers;
  };

  struct Visit {
    Warp& warp;
    const Op& op;
    const Request& request;
    unsigned lane;
  };

  /// This is separate from on_access, since a virtual function cannot be compiled for several CPUs.
  void check(Warp& warp, const Op& op, const Request& request);
  void enter_listed_loads(Array& array);
  static void forget(Array& array);
  void enter_load(Shadow& shadow, ShadowPage& page, size_t cell, Stamp stamp) const;
  bool enter_unshared(Shadow& shadow, uint64_t offset, unsigned bytes, Stamp stamp);
  void check_and_enter(Shadow& shadow, uint64_t granule, Stamp stamp, const Visit& visit);
  bool is_agreed(Stamp earlier, bool has_unordered_store, const Visit& visit) const;
  bool replaces(const Op& op, Stamp earlier) const;
  void stay_within_memory();

  const Kernel& kernel_;
  const uint64_t warps_per_block_;
  ShadowPool& pool_;
  const uint64_t most_bytes_;
  const StampFormat format_;
  Conflicts conflicts_;
  Order order_;
  Flags flags_;
  uint64_t latest_block_ = 0;
  std::deque<BlockState> block_states_;
  std::map<int, Array> regions_;
  std::vector<std::pair<const Region*, Array*>> recent_;
  uint64_t last_run_ = 0;
  bool has_forgotten_ = false;
};

}  // namespace warpmark::vgpu
