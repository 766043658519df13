#include "vgpu/run/execute.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <future>
#include <list>
#include <utility>

#include "vgpu/run/block_scheduler.hpp"

namespace warpmark::vgpu {
namespace {

/// What the workers of one launch share.
struct Dispatch {
  uint64_t budget = 0;
  /// Blocks that a worker takes at once.
  uint64_t batch = 1;
  std::atomic<uint64_t> next_block{0};
  std::atomic<uint64_t> operations{0};
  std::atomic<bool> aborted{false};
};

class BlockRunner {
 public:
  BlockRunner(Worker& worker, Dispatch& dispatch) : worker_(worker), dispatch_(dispatch) {}

  void run() {
    const Grid& grid = *worker_.grid;
    const uint64_t capacity = grid.kernel->blocks_communicate ? grid.resident_blocks : 1;
    try {
      while (!dispatch_.aborted) {
        while (resident_.size() < capacity && !dispatch_.aborted && admit_block())
          take_turn(std::prev(resident_.end()));
        if (resident_.empty()) break;
        for (auto block = resident_.begin(); block != resident_.end();) take_turn(block++);
      }
    } catch (const KernelAborted&) {
      dispatch_.aborted = true;
      std::fesetround(FE_TONEAREST);
    }
    dispatch_.operations += unreported_;
  }

 private:
  bool admit_block() {
    if (next_ == batch_end_) {
      next_ = dispatch_.next_block.fetch_add(dispatch_.batch);
      batch_end_ = next_ + dispatch_.batch;
    }
    if (next_ >= trace::volume(worker_.grid->blocks)) return false;
    if (spare_.empty()) spare_.emplace_back();
    resident_.splice(resident_.end(), spare_, spare_.begin());
    start_block(*worker_.grid, next_++, resident_.back());
    return true;
  }

  void take_turn(std::list<Block>::iterator block) {
    constexpr uint64_t kReportEvery = 1 << 16;
    unreported_ += run_block(worker_, *block);
    if (unreported_ > kReportEvery &&
        (dispatch_.operations += std::exchange(unreported_, 0)) > dispatch_.budget) {
      give_up(*block);
    }
    if (block->live_threads == 0) spare_.splice(spare_.begin(), resident_, block);
  }

  [[noreturn]] void give_up(Block& block) {
    const std::string deed =
        fmt::format("was still running after {} warp instructions", dispatch_.budget);
    if (block.live_threads > 0) abort_block(block, trace::Fault::OverBudget, deed);
    worker_.faults[{0, trace::Fault::OverBudget}] = {
        {trace::Fault::OverBudget, worker_.grid->kernel->where, "the grid " + deed, 1, true}};
    throw KernelAborted{};
  }

  Worker& worker_;
  Dispatch& dispatch_;
  std::list<Block> resident_;
  std::list<Block> spare_;
  uint64_t next_ = 0;
  uint64_t batch_end_ = 0;
  uint64_t unreported_ = 0;
};

void merge_into(Worker& total, Worker& worker) {
  for (size_t i = 0; i < total.counts.size(); ++i) {
    total.counts[i].executions += worker.counts[i].executions;
    total.counts[i].sectors += worker.counts[i].sectors;
    total.counts[i].bank_conflicts += worker.counts[i].bank_conflicts;
  }
  for (const auto& [index, footprint] : worker.footprints) {
    Footprint& merged = total.footprints.try_emplace(index, footprint).first->second;
    merged.read.include(footprint.read.begin, footprint.read.end);
    merged.written.include(footprint.written.begin, footprint.written.end);
  }
  for (auto& [key, record] : worker.faults) {
    const auto [merged, is_new] = total.faults.try_emplace(key, record);
    if (is_new) continue;
    if (record.block < merged->second.block) std::swap(merged->second, record);
    merged->second.fault.count += record.fault.count;
    merged->second.fault.fatal |= record.fault.fatal;
  }
  total.output.merge(worker.output);
  total.error_output += worker.error_output;
  total.longest_warp = std::max(total.longest_warp, worker.longest_warp);
}

Execution summarize(Worker& total, uint64_t operations) {
  Execution execution{.counts = std::move(total.counts),
                      .footprints = std::move(total.footprints),
                      .error_output = std::move(total.error_output),
                      .operations = operations,
                      .longest_warp = total.longest_warp};
  execution.counts.pop_back();
  uint64_t executions = 0;
  for (OpCounts& counts : execution.counts) counts.executions = executions += counts.executions;
  for (const auto& [key, record] : total.faults) execution.faults.push_back(record.fault);
  for (const auto& [block, text] : total.output) execution.output += text;
  return execution;
}

}  // namespace

const trace::Fault* Execution::fatal_fault() const {
  const auto found = std::ranges::find(faults, true, &trace::Fault::fatal);
  return found == faults.end() ? nullptr : &*found;
}

Execution execute(const Grid& grid, const Memory& memory, uint64_t budget, unsigned cores) {
  const uint64_t blocks = trace::volume(grid.blocks);
  std::vector<Worker> workers(
      grid.kernel->blocks_communicate ? 1 : std::clamp<uint64_t>(cores, 1, blocks));
  Dispatch dispatch{.budget = budget,
                    .batch = std::clamp<uint64_t>(blocks / workers.size() / 16, 1, 1024)};
  const auto work = [&](Worker& worker) {
    worker.grid = &grid;
    worker.memory = &memory;
    worker.counts.resize(grid.kernel->ops.size() + 1);
    BlockRunner(worker, dispatch).run();
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < workers.size(); ++i)
    helpers.push_back(std::async(std::launch::async, work, std::ref(workers[i])));
  work(workers[0]);
  for (size_t i = 1; i < workers.size(); ++i) {
    helpers[i - 1].get();
    merge_into(workers[0], workers[i]);
  }
  return summarize(workers[0], dispatch.operations);
}

}  // namespace warpmark::vgpu
