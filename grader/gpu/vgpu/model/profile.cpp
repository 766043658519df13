#include "gpu/vgpu/model/profile.hpp"

#include <algorithm>

namespace warpmark::vgpu {
namespace {

using trace::Occupancy;

void add(trace::Counters& counters, const Op& op, const Cost& cost, const OpCounts& counts) {
  if (cost.unit != Unit::Free) {
    counters.instructions += counts.executions;
    counters.thread_instructions += counts.lanes();
  }
  if (op.control == Control::Branch && op.guard != kTrueSlot) {
    counters.branches += counts.executions;
    counters.divergent_branches += counts.splits;
  }
  trace::Traffic& traffic = op.access == AccessKind::Load    ? counters.loads
                            : op.access == AccessKind::Store ? counters.stores
                                                             : counters.atomics;
  traffic.requests += counts.global_requests;
  traffic.sectors += counts.sectors;
  traffic.ideal_sectors += counts.ideal_sectors;
  counters.shared_requests += counts.shared_requests;
  counters.bank_conflicts += counts.bank_conflicts;
}

void add(trace::Counters& sum, const trace::Counters& more) {
  using trace::Counters;
  using trace::Traffic;
  for (const auto count :
       {&Counters::instructions, &Counters::thread_instructions, &Counters::branches,
        &Counters::divergent_branches, &Counters::shared_requests, &Counters::bank_conflicts})
    sum.*count += more.*count;
  for (const auto traffic : {&Counters::loads, &Counters::stores, &Counters::atomics}) {
    for (const auto count : {&Traffic::requests, &Traffic::sectors, &Traffic::ideal_sectors})
      sum.*traffic.*count += more.*traffic.*count;
  }
}

void add_movement(trace::Movement& movement, const Op& op, const OpNotes& notes,
                  const OpCounts& counts) {
  constexpr double kShuffledBytes = 4;
  const auto lanes = static_cast<double>(counts.lanes());
  movement.has_barrier |= op.control == Control::Barrier || op.control == Control::Collective;
  if (notes.cost.unit == Unit::Shuffle) movement.shuffles += lanes * kShuffledBytes;
  // Barriers in shared memory are atomic words of eight bytes.
  const bool is_barrier =
      notes.access.sharing == Sharing::Atomic && op.bytes == 8 && counts.shared_requests > 0;
  if (op.polls || is_barrier) return;
  const double bytes_each = op.bytes * lanes / static_cast<double>(counts.executions);
  const double global = bytes_each * static_cast<double>(counts.global_requests);
  const double shared = bytes_each * static_cast<double>(counts.shared_requests);
  if (op.access == AccessKind::Atomic) {
    movement.atomics += global + shared;
  } else if (op.access == AccessKind::Store) {
    movement.global_stores += global;
    movement.shared_stores += shared;
  } else {
    movement.global_loads += global;
    movement.shared_loads += shared;
    if (counts.lanes() == counts.executions) movement.lone_loads += global + shared;
  }
}

void add_library(std::vector<trace::LibraryUse>& uses, const OpNotes& notes,
                 const OpCounts& counts) {
  auto use = std::ranges::find(uses, notes.library, &trace::LibraryUse::name);
  if (use == uses.end()) use = uses.insert(use, {notes.library, notes.where});
  if (notes.cost.flops > 0 || notes.cost.unit == Unit::Shuffle || counts.shared_requests > 0)
    *use = {notes.library, notes.where, true};
}

trace::WarpAccess access_of(const Op& op, const Example& example) {
  trace::WarpAccess access{example.shared, op.access != AccessKind::Load, op.bytes,
                           std::vector<int64_t>(kLanes, trace::WarpAccess::kIdle)};
  for (const unsigned lane : LanesOf{example.lanes})
    access.offsets[lane] = static_cast<int64_t>(example.offset) + example.deltas[lane];
  return access;
}

std::vector<trace::LineProfile> lines_of(const Kernel& kernel, const Execution& execution) {
  struct Line {
    trace::Counters counters;
    const Op* op = nullptr;
    const Example* example = nullptr;
  };
  std::map<trace::SourceLine, Line> lines;
  for (const Op& op : kernel.ops) {
    const OpNotes& notes = kernel.notes[op.index];
    if (execution.counts[op.index].executions == 0 || notes.cost.unit == Unit::Free) continue;
    Line& line = lines[notes.where];
    add(line.counters, op, notes.cost, execution.counts[op.index]);
    const auto example = execution.samples.examples.find(op.index);
    if (example == execution.samples.examples.end() ||
        (line.example && line.example->waste >= example->second.waste))
      continue;
    line.op = &op;
    line.example = &example->second;
  }
  std::vector<trace::LineProfile> profiles;
  profiles.reserve(lines.size());
  for (const auto& [where, line] : lines)
    profiles.push_back(
        {where, line.counters, line.op ? access_of(*line.op, *line.example) : trace::WarpAccess{}});
  return profiles;
}

Occupancy occupancy_of(const Gpu& gpu, const Grid& grid, const Work& work) {
  const uint64_t threads = grid.warps_per_block() * kLanes;
  const uint64_t blocks_per_sm = grid.resident_blocks / grid.sms;
  Occupancy occupancy{
      .possible = static_cast<double>(blocks_per_sm * threads) / gpu.facts.threads_per_sm,
      .limit = Occupancy::Registers,
      .registers = grid.kernel->registers,
      .shared_bytes = grid.kernel->static_shared_bytes + grid.dynamic_shared_bytes};
  occupancy.reached = occupancy.possible * std::min(work.blocks / work.resident_blocks, 1.0);
  if (blocks_per_sm == gpu.blocks_per_sm(threads, occupancy.shared_bytes, 1))
    occupancy.limit = Occupancy::SharedMemory;
  if (blocks_per_sm == static_cast<uint64_t>(gpu.facts.blocks_per_sm))
    occupancy.limit = Occupancy::Blocks;
  if (blocks_per_sm == gpu.facts.threads_per_sm / threads) occupancy.limit = Occupancy::Threads;
  if (work.blocks < work.resident_blocks) occupancy.limit = Occupancy::Grid;
  return occupancy;
}

}  // namespace

trace::Profile profile_of(const Gpu& gpu, const Grid& grid, const Execution& execution,
                          const Work& work, const Estimate& estimate) {
  const Kernel& kernel = *grid.kernel;
  const auto& bounds = estimate.bound_seconds;
  trace::Profile profile{
      .seconds = std::max(estimate.seconds, gpu.launch_call),
      .bound = static_cast<trace::Bound>(std::ranges::max_element(bounds) - bounds.begin()),
      .bound_seconds = bounds,
      .occupancy = occupancy_of(gpu, grid, work),
      .l2_bytes = estimate.l2_bytes,
      .dram_bytes = estimate.dram_bytes,
      .cold_bytes = estimate.cold_bytes,
      .single_flops = work.single_flops,
      .double_flops = work.double_flops,
      .lines = lines_of(kernel, execution)};
  for (const Op& op : kernel.ops) {
    const OpNotes& notes = kernel.notes[op.index];
    const OpCounts& counts = execution.counts[op.index];
    add(profile.counters, op, notes.cost, counts);
    // The store of an asynchronous copy costs nothing beyond its load, but it does move data.
    const bool is_free = notes.cost.unit == Unit::Free && notes.access.async != AccessNotes::Copies;
    if (counts.executions == 0 || is_free) continue;
    add_movement(profile.movement, op, notes, counts);
    if (notes.library) add_library(profile.libraries, notes, counts);
  }
  return profile;
}

void add_child_profile(trace::Profile& parent, const trace::Profile& child) {
  using trace::Movement;
  using trace::Profile;
  add(parent.counters, child.counters);
  for (const auto figure : {&Profile::l2_bytes, &Profile::dram_bytes, &Profile::cold_bytes,
                            &Profile::single_flops, &Profile::double_flops})
    parent.*figure += child.*figure;
  for (const auto bytes :
       {&Movement::global_loads, &Movement::global_stores, &Movement::shared_loads,
        &Movement::shared_stores, &Movement::shuffles, &Movement::atomics, &Movement::lone_loads})
    parent.movement.*bytes += child.movement.*bytes;
  parent.movement.has_barrier |= child.movement.has_barrier;
  auto& bounds = parent.bound_seconds;
  std::ranges::transform(bounds, child.bound_seconds, bounds.begin(), std::plus<>());
  parent.bound = static_cast<trace::Bound>(std::ranges::max_element(bounds) - bounds.begin());
  for (const trace::LineProfile& line : child.lines) {
    const auto same =
        std::ranges::lower_bound(parent.lines, line.where, {}, &trace::LineProfile::where);
    if (same != parent.lines.end() && same->where == line.where) {
      add(same->counters, line.counters);
    } else {
      parent.lines.insert(same, line);
    }
  }
  for (const trace::LibraryUse& use : child.libraries) {
    if (std::ranges::count(parent.libraries, use) == 0) parent.libraries.push_back(use);
  }
}

}  // namespace warpmark::vgpu
