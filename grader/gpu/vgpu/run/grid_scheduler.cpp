#include "gpu/vgpu/run/grid_scheduler.hpp"

#include <fmt/format.h>

#include <cfenv>
#include <list>
#include <set>
#include <utility>

#include "gpu/vgpu/run/abandoned.hpp"
#include "gpu/vgpu/run/block_scheduler.hpp"
#include "gpu/vgpu/run/blocks.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kReportEvery = 1 << 16;
/// After this many operations without an effect, the kernel is checked for an endless loop.
constexpr uint64_t kSuspectAfter = 1 << 22;
constexpr size_t kMostStates = 256;
constexpr uint64_t kSlowOperationWeight = 32;
/// A trial gives up on a block that takes this share of its budget, so an endless one costs little
/// more.
constexpr uint64_t kTrialBudgetDivisor = 8;

class GridScheduler {
 public:
  GridScheduler(Worker& worker, Dispatch& dispatch)
      : worker_(worker),
        grid_(*worker.grid),
        dispatch_(dispatch),
        clusters_(trace::volume(grid_.blocks) / grid_.cluster_size()) {}

  void run() {
    try {
      run_clusters();
    } catch (const KernelAborted& aborted) {
      uint64_t lowest = dispatch_.aborted_block;
      while (aborted.block < lowest &&
             !dispatch_.aborted_block.compare_exchange_weak(lowest, aborted.block)) {
      }
    } catch (const GaveUp&) {
      dispatch_.gave_up = true;
    }
    std::fesetround(FE_TONEAREST);
    report();
    if (dispatch_.gave_up || dispatch_.over_budget) dispatch_.atomics.cancel();
  }

 private:
  void run_clusters() {
    const uint64_t capacity =
        grid_.kernel->blocks_communicate
            ? std::max<uint64_t>(grid_.resident_blocks / grid_.cluster_size(), 1)
            : 1;
    while (true) {
      while (resident_.size() < capacity && admit_cluster()) take_turn(std::prev(resident_.end()));
      if (resident_.empty() || is_called_off(resident_.front().number)) return;
      check_progress();
      for (auto cluster = resident_.begin(); cluster != resident_.end();) take_turn(cluster++);
    }
  }

  bool is_called_off(uint64_t cluster) const {
    return dispatch_.over_budget || dispatch_.gave_up || cluster > dispatch_.aborted_block;
  }

  void report() {
    if ((dispatch_.operations += std::exchange(unreported_, 0)) > dispatch_.budget.launch ||
        is_abandoned)
      dispatch_.over_budget = true;
  }

  /// A helper is worth its start if it gets as much work as has been done so far.
  void call_helpers() {
    if (&worker_ != dispatch_.first_worker || !dispatch_.call_helpers) return;
    const uint64_t left = clusters_ - std::min(clusters_, batch_end_);
    std::exchange(dispatch_.call_helpers, {})(left / std::max(next_, dispatch_.batch_size));
  }

  void take_batch() {
    if (worker_.is_on_trial && batch_end_ > 0)
      dispatch_.atomics.finish(worker_.batch, worker_.deferred);
    worker_.batch = dispatch_.next_batch++;
    next_ = std::min(worker_.batch * dispatch_.batch_size, clusters_);
    batch_end_ = std::min(next_ + dispatch_.batch_size, clusters_);
  }

  bool admit_cluster() {
    if (next_ == batch_end_ && !is_drained_) take_batch();
    is_drained_ = next_ == batch_end_;
    if (is_drained_ || is_called_off(next_)) return false;
    if (spare_.empty()) add_spare_cluster();
    resident_.splice(resident_.end(), spare_, spare_.begin());
    start_cluster(worker_, next_++, resident_.back());
    return true;
  }

  void add_spare_cluster() {
    Cluster& cluster = spare_.emplace_back();
    cluster.blocks.resize(grid_.cluster_size());
    for (uint32_t rank = 0; Block & block : cluster.blocks) {
      block.resident_index = resident_.size() * grid_.cluster_size() + rank;
      block.cluster = &cluster;
      block.rank = rank++;
    }
  }

  Round run_round(Cluster& cluster) {
    Round all;
    for (Block& block : cluster.blocks) {
      const Round round = run_block(worker_, block);
      all = {all.operations + round.operations, all.may_be_waiting || round.may_be_waiting};
    }
    if (all.operations == 0)
      abort_cluster(cluster, trace::Fault::Deadlock, "waits at a barrier that will never open");
    return all;
  }

  /// A cluster keeps the core while it makes progress, which also keeps it in the CPU's cache.
  void take_turn(std::list<Cluster>::iterator cluster) {
    for (Round round; !round.may_be_waiting && !is_called_off(cluster->number);) {
      round = run_round(*cluster);
      since_block_ended_ += round.operations;
      since_progress_ += round.operations;
      worker_.operations += round.operations;
      if ((unreported_ += round.operations) > kReportEvery) {
        report();
        call_helpers();
      }
      if (cluster->live_threads() == 0) {
        since_block_ended_ = worker_.slow_operations = 0;
        return spare_.splice(spare_.begin(), resident_, cluster);
      }
      const bool is_to_blame =
          dispatch_.over_budget && since_block_ended_ > dispatch_.budget.launch / 4 * 3;
      if (is_to_blame ||
          since_block_ended_ + kSlowOperationWeight * worker_.slow_operations >
              dispatch_.budget.block / (worker_.is_on_trial ? kTrialBudgetDivisor : 1)) {
        abort_cluster(*cluster, trace::Fault::OverBudget,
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
    for (const Cluster& cluster : resident_) state = hash_of(cluster, state);
    if (!states_.insert(state).second)
      abort_cluster(resident_.front(), trace::Fault::Endless, "is in a loop that nothing can end");
  }

  Worker& worker_;
  const Grid& grid_;
  Dispatch& dispatch_;
  const uint64_t clusters_;
  std::list<Cluster> resident_;
  std::list<Cluster> spare_;
  bool is_drained_ = false;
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
