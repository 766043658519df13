#pragma once

#include "gpu/vgpu/analyses/async_copies.hpp"
#include "gpu/vgpu/analyses/atomic_widths.hpp"
#include "gpu/vgpu/analyses/races.hpp"
#include "gpu/vgpu/analyses/undefined_values.hpp"
#include "gpu/vgpu/analyses/unwritten.hpp"

namespace warpmark::vgpu {

/// Holds every analysis of the blocks that one worker runs.
class Analyses {
 public:
  /// `uses` must observe the worker after these do.
  Analyses(const Grid& grid, ShadowPool& pool, uint64_t most_shadow_bytes, LaunchUses& uses)
      : kernel_(*grid.kernel),
        races_(grid, pool, most_shadow_bytes),
        unwritten_(kernel_, uses),
        copies_(grid, races_.order()),
        undefined_(kernel_),
        widths_(grid) {}

  std::vector<Observer*> observers() {
    std::vector<Observer*> all{&races_, &unwritten_};
    // The copies go first, so that an early read is reported as such and not as a plain race.
    if (kernel_.has_async_copies) all.insert(all.begin(), &copies_);
    if (kernel_.values) all.push_back(&undefined_);
    if (widths_.may_differ()) all.push_back(&widths_);
    return all;
  }

  /// Returns whether the race analysis ran out of room and dropped accesses.
  bool has_forgotten() const { return races_.has_forgotten(); }

 private:
  const Kernel& kernel_;
  Races races_;
  UnwrittenReads unwritten_;
  AsyncCopies copies_;
  UndefinedValues undefined_;
  AtomicWidths widths_;
};

}  // namespace warpmark::vgpu
