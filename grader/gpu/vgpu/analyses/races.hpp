#pragma once

#include <map>

#include "gpu/vgpu/analyses/clean_paths.hpp"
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

  bool sees(const Op& op) const override {
    return has_clusters_ || !kernel_.notes[op.index].access.is_undisturbed;
  }
  void on_block_start(Block& block) override;
  void on_access(Warp& first, const Op& op, const Request& request) override;
  void on_warp_sync(const Warp& warp, Mask lanes) override {
    leave_path(*warp.block);
    order_.sync_warp(warp, lanes);
  }
  void on_block_sync(const Block& block) override;
  void on_arrive(const Warp& warp, Mask lanes, uint32_t barrier) override;
  void on_depart(const Warp& warp, Mask lanes, uint32_t barrier) override;
  void on_fence(const Warp& warp, Mask lanes, bool within_block) override {
    leave_path(*warp.block);
    order_.fence(warp, lanes, within_block);
    flags_.note_fence(warp, lanes, within_block);
  }

  const Order& order() const { return order_; }
  bool has_forgotten() const { return has_forgotten_; }

 private:
  /// An Array is a region during the launch, or a block's shared memory between two barriers. Most
  /// are only read, so loads are merely listed until something writes.
  struct Array {
    Array(ShadowPool& pool, uint64_t bytes) : shadow(pool, bytes) {}

    Shadow shadow;
    bool is_written = false;
    LoadList loads;
  };

  struct BlockState {
    BlockState(ShadowPool& pool, uint64_t bytes) : shared(pool, bytes) {}

    Array shared;
    /// Each warp records the lanes that have run a store, by the store's index modulo 16.
    std::vector<std::array<Mask, 16>> storers;
    bool has_stored = false;
    /// The requests to shared memory since the last barrier form this path. They are not entered
    /// for as long as it is a known one.
    CleanPaths::Path path = CleanPaths::kStart;
    bool is_path_entered = false;
  };

  struct Visit {
    Warp& warp;
    const Op& op;
    const Request& request;
    unsigned lane;
  };

  /// These are an operation's facts, which lie closer together here than in the kernel's notes.
  struct Site {
    const Region* region = nullptr;
    Array* array = nullptr;
    bool is_plain = true;
    ShadowPage::Contents contents = ShadowPage::kWrites;
  };

  void enter_path(Block& block);
  void leave_path(Block& block);
  void access_shared(Warp& first, const Op& op, const Request& request);
  void record(Array& array, Warp& first, const Op& op, const Request& request);
  void record_at_once(Array& array, Warp& first, const Op& op, const Request& request);
  void enter_listed_loads(Array& array);
  void begin_interval(const Block& block);
  void enter_alike(Shadow& shadow, ShadowPage& page, size_t cell, Stamp stamp) const;
  Stamp owner_bits(Stamp stamp) const;
  bool enter_runs(Shadow& shadow, uint64_t granule, uint32_t warps, Stamp stamp);
  bool enter_unshared(Shadow& shadow, uint64_t granule, unsigned lanes, Stamp stamp);
  void enter(Array& array, Warp& first, const Op& op, const Request& request, Stamp stamp);
  bool enter_alike(Shadow& shadow, const Op& op, const Request& request, Stamp stamp);
  void check_and_enter(Shadow& shadow, uint64_t granule, Stamp stamp, const Visit& visit);
  bool is_agreed(Stamp earlier, bool has_unordered_store, const Visit& visit) const;
  bool replaces(const Op& op, Stamp earlier) const;
  void stay_within_memory();

  const Kernel& kernel_;
  const uint64_t warps_per_block_;
  const bool has_clusters_;
  ShadowPool& pool_;
  const uint64_t most_bytes_;
  const StampFormat format_;
  Conflicts conflicts_;
  Order order_;
  Flags flags_;
  CleanPaths paths_;
  /// This counts the pairs of accesses that nothing ordered, whether they were a fault or not.
  uint64_t unordered_pairs_ = 0;
  uint64_t latest_block_ = 0;
  std::vector<std::unique_ptr<BlockState>> block_states_;
  std::map<int, Array> regions_;
  std::vector<Site> sites_;
  /// A block's first warp has moved on by `run_step_` granules to this one.
  uint64_t last_run_ = 0;
  uint64_t run_step_ = 0;
  bool has_forgotten_ = false;
};

}  // namespace warpmark::vgpu
