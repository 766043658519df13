#pragma once

#include <deque>
#include <map>

#include "gpu/vgpu/analyses/shadow.hpp"
#include "gpu/vgpu/launch/backup.hpp"
#include "gpu/vgpu/run/execute.hpp"
#include "gpu/vgpu/streams/use.hpp"

namespace warpmark::vgpu {

/// Runs grids on all cores, with the outcome that one core would give. A grid that is analysed or
/// has atomics runs on trial: if anything is found, or two workers have used the same bytes, its
/// writes are undone and it runs again in order.
class Launcher {
 public:
  struct Outcome {
    Execution execution;
    /// The uses are known only with the analyses.
    Uses uses;
    /// So many workers ran the grid in the end.
    size_t workers = 1;
  };

  /// With the analyses, the memory must track which of its bytes are written.
  Launcher(Memory& memory, bool analyses, unsigned cores)
      : memory_(memory), analyses_(analyses), cores_(cores), pools_(cores), stores_(cores) {}

  /// `further` observes a grid that runs in order. Such a grid's uses list reads of what it writes
  /// too.
  Outcome run(const Grid& grid, Budget budget, Observer* further = nullptr);

  Memory& memory() const { return memory_; }
  bool analyses() const { return analyses_; }
  /// Returns whether the race analysis ran out of room in some launch and dropped accesses.
  bool has_forgotten() const { return has_forgotten_; }

 private:
  /// Returns nothing if a trial has failed, and has been undone.
  std::optional<Outcome> attempt(const Grid& grid, Budget budget, unsigned cores,
                                 Observer* further);
  bool may_share(const Grid& grid) const;

  Memory& memory_;
  bool analyses_;
  unsigned cores_;
  std::deque<ShadowPool> pools_;
  std::deque<Backup::Store> stores_;
  uint64_t operations_ = 0;
  /// A kernel whose trial has failed gets no other until so many operations have run.
  std::map<const Kernel*, uint64_t> next_trials_;
  bool has_forgotten_ = false;
};

/// Notes in the regions' own records that these bytes are now written.
void define_written(const Memory& memory, const Uses& uses);

}  // namespace warpmark::vgpu
