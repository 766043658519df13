#include "gpu/vgpu/run/execute.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>

#include "gpu/vgpu/run/grid_scheduler.hpp"

namespace warpmark::vgpu {
namespace {

using trace::Fault;

/// Every warp is started, and runs at least up to the kernel's first branch.
double least_operations(const Grid& grid) {
  constexpr int kStartCost = 20;
  const std::vector<Op>& ops = grid.kernel->ops;
  const auto entry = ops.begin() + grid.kernel->functions.back().entry;
  const auto branch =
      std::find_if(entry, ops.end(), [](const Op& op) { return op.control != Control::None; });
  return static_cast<double>(branch - entry + kStartCost) *
         static_cast<double>(trace::volume(grid.blocks)) *
         static_cast<double>(grid.warps_per_block());
}

void prepare(Worker& worker, const Grid& grid, Memory& memory, std::vector<Observer*> observers) {
  worker.grid = &grid;
  worker.memory = &memory;
  worker.observers = std::move(observers);
  for (unsigned i = 0; i < worker.observers.size(); ++i) worker.observers[i]->bit = lane_bit(i);
  worker.states.resize(grid.kernel->ops.size() + 1);
  for (const Op& op : grid.kernel->ops) {
    // Constant memory cannot change during a launch, so there is nothing to find in it.
    if (op.bytes == 0 || op.space == ptx::Space::Const) continue;
    for (const Observer* observer : worker.observers)
      worker.states[op.index].observers |= observer->sees(op) ? observer->bit : 0;
  }
}

void merge_into(Worker& total, Worker& worker) {
  for (size_t i = 0; i < total.states.size(); ++i)
    total.states[i].counts.add(worker.states[i].counts);
  for (const auto& [index, footprint] : worker.footprints)
    total.footprints.try_emplace(index, footprint).first->second.include(footprint);
  for (auto& [key, record] : worker.faults) {
    const auto [merged, is_new] = total.faults.try_emplace(key, record);
    if (is_new) continue;
    if (std::pair(!record.fault.fatal, record.block) <
        std::pair(!merged->second.fault.fatal, merged->second.block))
      std::swap(merged->second, record);
    merged->second.fault.count += record.fault.count;
  }
  total.samples.add(worker.samples);
  total.hotspots.add(worker.hotspots);
  total.output.merge(worker.output);
  total.error_output += worker.error_output;
  total.longest_warp = std::max(total.longest_warp, worker.longest_warp);
  total.longest_sleep = std::max(total.longest_sleep, worker.longest_sleep);
}

/// Drops the results that depend on how far other workers had come when the kernel was ended.
void cut_off(Worker& worker, uint64_t last_block) {
  const auto is_later = [&](const auto& entry) { return entry.second.block > last_block; };
  if (std::ranges::any_of(worker.faults, [&](const auto& entry) {
        return entry.second.fault.fatal && is_later(entry);
      }))
    worker.error_output.clear();
  std::erase_if(worker.faults, is_later);
  worker.output.erase(worker.output.upper_bound(last_block), worker.output.end());
  worker.states.assign(worker.states.size(), {});
  worker.samples = {};
  worker.hotspots = {};
  worker.longest_warp = worker.longest_sleep = 0;
}

/// Reading too early is one mistake, though it also finds the bytes unwritten.
bool follows_from_race(const Worker& total, const FaultKey& key) {
  return key.kind == Fault::UninitializedRead &&
         std::ranges::any_of(total.faults, [&](const auto& entry) {
           const FaultKey& race = entry.first;
           return race.kind == Fault::DataRace && (race.op == key.op || race.other_op == key.op);
         });
}

Execution summarize(Worker& total, uint64_t operations, bool ended_early) {
  Execution execution{.footprints = std::move(total.footprints),
                      .samples = std::move(total.samples),
                      .hotspots = std::move(total.hotspots),
                      .error_output = std::move(total.error_output),
                      .operations = operations,
                      .longest_warp = total.longest_warp,
                      .longest_sleep = total.longest_sleep,
                      .children = std::move(total.children),
                      .has_event_waits = total.has_event_waits};
  OpCounts before;
  execution.counts.reserve(total.states.size());
  for (size_t i = 0; i + 1 < total.states.size(); ++i) {
    OpCounts& counts = execution.counts.emplace_back(total.states[i].counts);
    counts.executions = before.executions += counts.executions;
    counts.idle_lanes = before.idle_lanes += counts.idle_lanes;
  }
  for (auto& [key, record] : total.faults) {
    if (ended_early) record.fault.count = 1;
    if (!follows_from_race(total, key)) execution.faults.push_back(record.fault);
  }
  for (const auto& [block, text] : total.output) execution.output += text;
  return execution;
}

}  // namespace

const Fault* Execution::fatal_fault() const {
  const auto found = std::ranges::find(faults, true, &Fault::fatal);
  return found == faults.end() ? nullptr : &*found;
}

Execution execute(const Grid& grid, Memory& memory, Budget budget, const Crew& crew) {
  const uint64_t blocks = trace::volume(grid.blocks);
  std::deque<Worker> workers(1);
  Dispatch dispatch{.budget = budget,
                    .batch_size = std::clamp<uint64_t>(blocks / crew.cores / 16, 1, 1024),
                    .over_budget = least_operations(grid) > static_cast<double>(budget.launch),
                    .first_worker = &workers.front()};
  const auto work = [&](Worker& worker, unsigned number) {
    try {
      worker.atomics = &dispatch.atomics;
      prepare(worker, grid, memory, crew.begin(number));
      run_blocks(worker, dispatch);
      worker.samples.finish();
      crew.end(number);
    } catch (...) {
      // Other workers may be waiting for this one's batch.
      dispatch.gave_up = true;
      dispatch.atomics.cancel();
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  dispatch.call_helpers = [&](uint64_t worthwhile) {
    Worker& first = workers.front();
    if (crew.is_on_trial && !first.faults.empty()) return;
    dispatch.atomics.begin_at(first.batch);
    for (unsigned number = 1; number < crew.cores && number <= worthwhile; ++number) {
      Worker& helper = workers.emplace_back();
      first.is_on_trial = helper.is_on_trial = crew.is_on_trial;
      helpers.push_back(std::async(std::launch::async, work, std::ref(helper), number));
    }
  };
  work(workers.front(), 0);
  for (std::future<void>& helper : helpers) helper.get();
  if (dispatch.gave_up || (workers.front().is_on_trial && dispatch.over_budget))
    return {.gave_up = true};

  const bool aborted = dispatch.aborted_block != UINT64_MAX;
  for (Worker& worker : workers) {
    if (aborted || dispatch.over_budget)
      cut_off(worker, helpers.empty() ? UINT64_MAX : dispatch.aborted_block.load());
    if (&worker != &workers.front()) merge_into(workers.front(), worker);
  }
  Execution execution =
      summarize(workers.front(), dispatch.operations, aborted || dispatch.over_budget);
  if (dispatch.over_budget && !aborted) {
    execution.faults.push_back(
        {Fault::OverBudget, grid.kernel->where,
         fmt::format("the grid of {} blocks needs more than {} warp instructions", blocks,
                     budget.launch),
         1, true});
  }
  return execution;
}

}  // namespace warpmark::vgpu
