#include "gpu/vgpu/model/work.hpp"

#include <algorithm>
#include <cmath>

namespace warpmark::vgpu {
namespace {

/// Each warp sets up its stack and reads its place in the grid.
constexpr double kInstructionsOfStart = 4;
constexpr double kPassesOfStart = 2;
constexpr double kLinesInPass = 4;
constexpr double kSectorsOfWords = kLanes * 4.0 / kSectorBytes;
/// The texture unit serves four lanes a cycle, and so many bytes of texels.
constexpr double kFetchCycles = 8;
constexpr double kTexelBytesInCycle = 64;
constexpr double kConstantCycles = 2;
/// An SM keeps so many bytes of constants at hand, and lanes that stray beyond them take longer.
constexpr double kNearConstantBytes = 2048;
constexpr double kConstantMissCost = 3.3;

double real(uint64_t count) { return static_cast<double>(count); }

bool retries(const Op& op, const Cost& cost, const OpCounts& counts) {
  return op.access == AccessKind::Atomic && cost.collisions == Cost::Retry &&
         counts.shared_requests > 0;
}

}  // namespace

Work::Work(const Grid& grid, const Execution& execution)
    : blocks(real(trace::volume(grid.blocks))),
      warps(blocks * real(grid.warps_per_block())),
      resident_blocks(real(grid.resident_blocks)),
      longest_share(real(execution.longest_warp) /
                    real(std::max<uint64_t>(execution.operations, 1))),
      waits(grid, execution),
      reuse(execution.samples.reuse),
      atomic_turns(execution.hotspots.turns()),
      busiest_sector(execution.hotspots.turns_of_busiest_sector()),
      busiest_slice(execution.hotspots.turns_of_busiest_slice()) {
  const Kernel& kernel = *grid.kernel;
  double constant_bytes = kNearConstantBytes;
  for (const auto& [index, footprint] : execution.footprints) {
    if (std::ranges::count(kernel.constant_addresses, footprint.region.address) > 0)
      constant_bytes = std::max(constant_bytes, real(footprint.read.bytes()));
  }
  far_constants = 1 - kNearConstantBytes / constant_bytes;
  for (const Op& op : kernel.ops) {
    const Cost& cost = kernel.notes[op.index].cost;
    const OpCounts& counts = execution.counts[op.index];
    double issues = real(execution.counts[std::min(cost.issued_with, op.index)].executions);
    if (cost.is_hoisted) issues = std::min(issues, warps);
    instructions += issues * cost.instructions;
    on_unit.at(static_cast<size_t>(cost.unit)) += issues * cost.on_unit;
    (cost.unit == Unit::Double ? double_flops : single_flops) += real(counts.lanes()) * cost.flops;
    if (op.bytes > 0) add_access(op, kernel.notes[op.index], counts, issues * cost.instructions);
  }
  instructions += warps * kInstructionsOfStart;
  cache_passes += warps * kPassesOfStart;
  real_share /= std::max(atomics.sectors, 1.0);
  add_retries(grid, execution);
  add_spills(kernel, execution);
  for (auto [index, footprint] : execution.footprints) {
    loads.extent += real(footprint.read.bytes());
    stores.extent += real(footprint.written.bytes());
    atomics.extent += real(footprint.updated.bytes());
    footprint.read.include(footprint.written.begin, footprint.written.end);
    extent += real(footprint.read.bytes());
  }
  // Sleeps between polls last as long as the wait does here, which says nothing about hardware.
  if (std::ranges::none_of(kernel.ops, &Op::polls))
    sleep_seconds = real(execution.longest_sleep) * 1e-9;
  shared_bytes = kernel.static_shared_bytes + grid.dynamic_shared_bytes;
}

/// A predicated instruction takes a pass even if no lane is active.
void Work::add_access(const Op& op, const OpNotes& notes, const OpCounts& counts, double issues) {
  const Cost& cost = notes.cost;
  Accesses& accesses = op.access == AccessKind::Load    ? loads
                       : op.access == AccessKind::Store ? stores
                                                        : atomics;
  accesses.requests += real(counts.global_requests);
  accesses.sectors += real(counts.sectors);
  accesses.ideal_sectors += real(counts.ideal_sectors);
  accesses.cache_lines += real(counts.cache_lines);
  const double idle =
      cost.issued_with == Cost::kNoOp ? 0 : std::max(issues - real(counts.executions), 0.0);
  const double waiting = cost.collisions == Cost::Combine ? 0 : real(counts.collisions);
  const double shared = real(counts.shared_passes) * cost.share_of_passes;
  const double lines = real(counts.cache_lines) / kLinesInPass;
  if (op.space == ptx::Space::Const) {
    const double passes = real(counts.constant_passes);
    const double apart = std::max(passes - real(counts.executions), 0.0);
    constant_cycles += (passes + apart * far_constants * kConstantMissCost) * cost.share_of_passes *
                       kConstantCycles;
  } else if (notes.access.is_texel) {
    if (counts.global_requests == 0) return;
    texture_cycles += std::max(
        {real(counts.executions) * kFetchCycles * (op.bytes < 16 ? cost.share_of_passes : 2), lines,
         real(counts.global_requests) * kLanes * op.bytes / kTexelBytesInCycle});
  } else if (op.space == ptx::Space::Local) {
    const double words = issues * std::max(op.bytes / 4.0, 1.0);
    cache_passes += words;
    if (op.access == AccessKind::Store) local_sectors += words * kSectorsOfWords;
  } else if (op.access != AccessKind::Atomic) {
    cache_passes += std::max(real(counts.cache_passes) * cost.share_of_passes, lines);
    // The bytes of an asynchronous copy are counted as they come into L1.
    if (notes.access.async == AccessNotes::Synchronous) shared_passes += shared;
    (op.space == ptx::Space::Shared ? shared_passes : cache_passes) += idle;
  } else if (counts.global_requests > 0) {
    cache_passes += std::max(real(counts.cache_passes) + waiting, real(counts.cache_lines));
    atomic_lanes += real(counts.lanes()) - (real(counts.collisions) - waiting);
    if (cost.collisions == Cost::Retry) real_share += real(counts.sectors);
  } else if (!retries(op, cost, counts)) {
    shared_atomic_passes += shared + waiting + idle;
  }
}

/// In shared memory, an atomic on floats or on 64 bits is a loop round a compare-and-swap. A lane
/// fails if another has the same bank, or if another warp got to its address first.
void Work::add_retries(const Grid& grid, const Execution& execution) {
  constexpr double kPassesOfTry = 3.2;
  constexpr double kInstructionsOfTry = 6;
  constexpr double kCyclesOfTry = 70;
  double requests = 0;
  double tries = 0;
  double passes = 0;
  for (const Op& op : grid.kernel->ops) {
    const OpCounts& counts = execution.counts[op.index];
    if (!retries(op, grid.kernel->notes[op.index].cost, counts)) continue;
    const double own = real(counts.shared_passes + counts.collisions);
    requests += real(counts.shared_requests);
    tries += own;
    passes += own * kPassesOfTry * (op.bytes > 4 ? 1.4 : 1);
  }
  if (requests == 0) return;
  const double meeting = std::pow(execution.hotspots.requests_of_busiest_word() / requests, 2);
  const double rivals = 1 + meeting * (real(grid.warps_per_block()) - 1) / 2;
  shared_atomic_passes += passes * rivals;
  instructions += tries * rivals * kInstructionsOfTry;
  waits.cycles += tries * rivals * kCyclesOfTry;
}

/// The assembler says how much it spills, but not where. A part is taken to lie in the code that
/// runs most.
void Work::add_spills(const Kernel& kernel, const Execution& execution) {
  constexpr double kHotShare = 0.4;
  if (kernel.spilled_bytes == 0) return;
  double weighted = 0;
  double weights = 0;
  for (const Op& op : kernel.ops) {
    const double executions = real(execution.counts[op.index].executions);
    weighted += executions * executions * kernel.notes[op.index].cost.instructions;
    weights += executions * kernel.notes[op.index].cost.instructions;
  }
  const double moves =
      kernel.spilled_bytes / 4.0 * std::max(warps, kHotShare * weighted / std::max(weights, 1.0));
  instructions += moves;
  cache_passes += moves;
  local_sectors += moves / 2 * kSectorsOfWords;
}

}  // namespace warpmark::vgpu
