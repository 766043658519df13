#include "gpu/vgpu/model/work.hpp"

namespace warpmark::vgpu {
namespace {

double real(uint64_t count) { return static_cast<double>(count); }

}  // namespace

Work::Work(const Grid& grid, const Execution& execution)
    : blocks(real(trace::volume(grid.blocks))),
      warps(blocks * real(grid.warps_per_block())),
      resident_blocks(real(grid.resident_blocks)),
      longest_share(real(execution.longest_warp) /
                    real(std::max<uint64_t>(execution.operations, 1))),
      reuse(execution.samples.reuse) {
  const Kernel& kernel = *grid.kernel;
  for (const Op& op : kernel.ops) add(op, kernel.notes[op.index].cost, execution.counts[op.index]);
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

void Work::add(const Op& op, const Cost& cost, const OpCounts& counts) {
  const double executions = real(counts.executions);
  instructions += executions * cost.instructions;
  on_unit.at(static_cast<size_t>(cost.unit)) += executions * cost.on_unit;
  chain_cycles += executions * cost.cycles;
  round_trips += executions * cost.round_trips;
  (cost.unit == Unit::Double ? double_flops : single_flops) += real(counts.lanes()) * cost.flops;
  if (op.bytes == 0) return;

  Accesses& accesses = op.access == AccessKind::Load    ? loads
                       : op.access == AccessKind::Store ? stores
                                                        : atomics;
  accesses.requests += real(counts.global_requests);
  accesses.sectors += real(counts.sectors);
  accesses.ideal_sectors += real(counts.ideal_sectors);
  accesses.cache_lines += real(counts.cache_lines);
  if (op.space == ptx::Space::Local) local_requests += executions * cost.instructions;
  const double passes = real(counts.shared_passes);
  const double waiting = cost.combines_lanes ? 0 : real(counts.collisions);
  if (op.access != AccessKind::Atomic) {
    shared_passes += passes * cost.shared_share;
  } else if (counts.global_requests > 0) {
    collisions += waiting;
  } else {
    shared_atomic_passes += (passes + waiting) * cost.shared_share;
  }
}

}  // namespace warpmark::vgpu
