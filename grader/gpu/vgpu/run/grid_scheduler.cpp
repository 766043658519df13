#include "gpu/vgpu/run/grid_scheduler.hpp"

#include <fmt/format.h>

#include <cfenv>
#include <list>
#include <set>
#include <utility>

#include "gpu/vgpu/run/abandoned.hpp"
#include "gpu/vgpu/run/block_scheduler.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kReportEvery = 1 << 16;
/// After this many operations without an effect, the kernel is checked for an endless loop.
constexpr uint64_t kSuspectAfter = 1 << 22;
constexpr size_t kMostStates = 256;
constexpr uint64_t kSlowOperationWeight = 32;

class GridScheduler {
 public:
  GridScheduler(Worker& worker, Dispatch& dispatch) : worker_(worker), dispatch_(dispatch) {}

  void run() {
    const Grid& grid = *worker_.grid;
    const uint64_t capacity = grid.kernel->blocks_communicate ? grid.resident_blocks : 1;
    try {
      while (true) {
        while (resident_.size() < capacity && admit_block()) take_turn(std::prev(resident_.end()));
        if (resident_.empty() || is_called_off(resident_.front().number)) break;
        check_progress();
        for (auto block = resident_.begin(); block != resident_.end();) take_turn(block++);
      }
    } catch (const KernelAborted& aborted) {
      uint64_t lowest = dispatch_.aborted_block;
      while (aborted.block < lowest &&
             !dispatch_.aborted_block.compare_exchange_weak(lowest, aborted.block)) {
      }
      std::fesetround(FE_TONEAREST);
    }
    report();
  }

 private:
  bool is_called_off(uint64_t block) const {
    return dispatch_.over_budget || block > dispatch_.aborted_block;
  }

  void report() {
    if ((dispatch_.operations += std::exchange(unreported_, 0)) > dispatch_.budget.launch ||
        is_abandoned)
      dispatch_.over_budget = true;
  }

  bool admit_block() {
    if (next_ == batch_end_) {
      next_ = dispatch_.next_block.fetch_add(dispatch_.batch);
      batch_end_ = next_ + dispatch_.batch;
    }
    if (next_ >= trace::volume(worker_.grid->blocks) || is_called_off(next_)) return false;
    if (spare_.empty()) spare_.emplace_back().resident_index = resident_.size();
    resident_.splice(resident_.end(), spare_, spare_.begin());
    start_block(worker_, next_++, resident_.back());
    return true;
  }

  /// A block keeps the core while it makes progress, which also keeps it in the CPU's cache.
  void take_turn(std::list<Block>::iterator block) {
    for (Round round; !round.may_be_waiting && !is_called_off(block->number);) {
      round = run_block(worker_, *block);
      since_block_ended_ += round.operations;
      since_progress_ += round.operations;
      if ((unreported_ += round.operations) > kReportEvery) report();
      if (block->live_threads == 0) {
        since_block_ended_ = worker_.slow_operations = 0;
        return spare_.splice(spare_.begin(), resident_, block);
      }
      const bool is_to_blame =
          dispatch_.over_budget && since_block_ended_ > dispatch_.budget.launch / 4 * 3;
      if (is_to_blame || since_block_ended_ + kSlowOperationWeight * worker_.slow_operations >
                             dispatch_.budget.block) {
        abort_block(*block, trace::Fault::OverBudget,
                    fmt::format("was still running after {} million warp instructions",
                                since_block_ended_ / 1'000'000));
      }
    }
  }

  bool made_progress() {
    if (progress_ == worker_.progress) return false;
    progress_ = worker_.progress;
    since_progress_ = 0;
    states_.clear();
    return true;
  }

  /// While memory is unchanged, a state that recurs once will recur for ever.
  void check_progress() {
    if (made_progress() || since_progress_ < kSuspectAfter || states_.size() >= kMostStates) return;
    size_t state = 0;
    for (const Block& block : resident_) state = hash_of(block, state);
    if (!states_.insert(state).second)
      abort_block(resident_.front(), trace::Fault::Endless, "is in a loop that nothing can end");
  }

  Worker& worker_;
  Dispatch& dispatch_;
  std::list<Block> resident_;
  std::list<Block> spare_;
  uint64_t next_ = 0;
  uint64_t batch_end_ = 0;
  uint64_t unreported_ = 0;
  uint64_t since_block_ended_ = 0;
  uint64_t since_progress_ = 0;
  uint64_t progress_ = 0;
  std::set<size_t> states_;
};

}  // namespace

void run_blocks(Worker& worker, Dispatch& dispatch) { GridScheduler(worker, dispatch).run(); }

}  // namespace warpmark::vgpu
