#include "gpu/vgpu/run/execute.hpp"

#include <fmt/format.h>

#include <algorithm>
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

void count_streamed_requests(Worker& worker) {
  for (const Op& op : worker.grid->kernel->ops) {
    OpState& state = worker.states[op.index];
    const uint64_t bytes = state.streamed_requests * op.bytes * kLanes;
    state.counts.add({.global_requests = state.streamed_requests,
                      .sectors = bytes / kSectorBytes,
                      .ideal_sectors = bytes / kSectorBytes,
                      .cache_lines = bytes / kLineBytes});
  }
}

void merge_into(Worker& total, Worker& worker) {
  for (size_t i = 0; i < total.states.size(); ++i)
    total.states[i].counts.add(worker.states[i].counts);
  for (const auto& [index, footprint] : worker.footprints) {
    Footprint& merged = total.footprints.try_emplace(index, footprint).first->second;
    merged.read.include(footprint.read.begin, footprint.read.end);
    merged.written.include(footprint.written.begin, footprint.written.end);
  }
  for (auto& [key, record] : worker.faults) {
    const auto [merged, is_new] = total.faults.try_emplace(key, record);
    if (is_new) continue;
    if (std::pair(!record.fault.fatal, record.block) <
        std::pair(!merged->second.fault.fatal, merged->second.block))
      std::swap(merged->second, record);
    merged->second.fault.count += record.fault.count;
  }
  total.samples.add(worker.samples);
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
                      .error_output = std::move(total.error_output),
                      .operations = operations,
                      .longest_warp = total.longest_warp,
                      .longest_sleep = total.longest_sleep};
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

Execution execute(const Grid& grid, Memory& memory, Budget budget, unsigned cores,
                  const std::vector<Observer*>& observers) {
  const uint64_t blocks = trace::volume(grid.blocks);
  const bool in_order = grid.kernel->blocks_communicate || !observers.empty();

  std::vector<Worker> workers(in_order ? 1 : std::clamp<uint64_t>(cores, 1, blocks));
  Dispatch dispatch{.budget = budget,
                    .batch = std::clamp<uint64_t>(blocks / workers.size() / 16, 1, 1024),
                    .over_budget = least_operations(grid) > static_cast<double>(budget.launch)};
  const auto work = [&](Worker& worker) {
    worker.grid = &grid;
    worker.memory = &memory;
    worker.observers = observers;
    worker.states.resize(grid.kernel->ops.size() + 1);
    run_blocks(worker, dispatch);
    count_streamed_requests(worker);
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < workers.size(); ++i)
    helpers.push_back(std::async(std::launch::async, work, std::ref(workers[i])));
  work(workers[0]);
  for (std::future<void>& helper : helpers) helper.get();

  const bool aborted = dispatch.aborted_block != UINT64_MAX;
  for (Worker& worker : workers) {
    if (aborted || dispatch.over_budget)
      cut_off(worker, in_order ? UINT64_MAX : dispatch.aborted_block.load());
    if (&worker != workers.data()) merge_into(workers[0], worker);
  }
  Execution execution = summarize(workers[0], dispatch.operations, aborted || dispatch.over_budget);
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
