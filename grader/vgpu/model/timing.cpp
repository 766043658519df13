#include "vgpu/model/timing.hpp"

#include <algorithm>
#include <cmath>

namespace warpmark::vgpu {
namespace {

/// Cycles before a warp can use the result of its last instruction.
constexpr double kIssueLatency = 4;
constexpr double kSpecialLanesPerCycle = 4;

/// A launch's totals, in warp instructions and bytes.
struct Work {
  double instructions = 0;
  double singles = 0;
  double doubles = 0;
  double specials = 0;
  double round_trips = 0;
  double shared_passes = 0;
  double traffic = 0;
  double footprint = 0;
};

Work add_up(const Kernel& kernel, const Execution& execution) {
  Work work;
  for (size_t i = 0; i < kernel.ops.size(); ++i) {
    const OpCounts& counts = execution.counts[i];
    const OpNotes& notes = kernel.notes[i];
    const auto executions = static_cast<double>(counts.executions);
    if (notes.unit != Unit::Free) work.instructions += executions;
    if (notes.unit == Unit::Single) work.singles += executions;
    if (notes.unit == Unit::Double) work.doubles += executions;
    if (notes.unit == Unit::Special) work.specials += executions;
    if (notes.waits_for_memory) work.round_trips += executions;
    if (kernel.ops[i].space == ptx::Space::Shared) work.shared_passes += executions;
    work.shared_passes += static_cast<double>(counts.bank_conflicts);
    work.traffic += static_cast<double>(counts.sectors * kSectorBytes);
  }
  for (auto [index, footprint] : execution.footprints) {
    footprint.read.include(footprint.written.begin, footprint.written.end);
    work.footprint += static_cast<double>(footprint.read.bytes());
  }
  return work;
}

/// The memory system as data of this extent meets it: L2 while it fits, DRAM from twice that on.
Gpu::Level level_for(const Gpu& gpu, double footprint) {
  const double misses = std::clamp(footprint / gpu.facts.l2_bytes - 1, 0.0, 1.0);
  const double share = std::sqrt(misses);
  return {1 / std::lerp(1 / gpu.l2.bandwidth, 1 / gpu.dram.bandwidth, share),
          std::lerp(gpu.l2.round_trip, gpu.dram.round_trip, share),
          std::lerp(gpu.l2.knee, gpu.dram.knee, share)};
}

/// The cycles that all SMs together need to issue the work.
double issue_cycles(const Gpu& gpu, const Work& work) {
  const double on_subpartition = std::max(
      {work.instructions, work.singles * kLanes / gpu.single_fmas,
       work.doubles * kLanes / gpu.double_fmas, work.specials * kLanes / kSpecialLanesPerCycle});
  return std::max(on_subpartition / gpu.subpartitions, work.shared_passes);
}

}  // namespace

double launch_seconds(const Gpu& gpu, const Grid& grid, const Execution& execution) {
  const Work work = add_up(*grid.kernel, execution);
  const Gpu::Level level = level_for(gpu, work.footprint);
  const auto blocks = static_cast<double>(trace::volume(grid.blocks));
  const double warps =
      blocks * std::ceil(static_cast<double>(trace::volume(grid.threads)) / kLanes);

  // However many run beside it, a warp needs its round trips and its chain of instructions.
  const double chains =
      work.round_trips * level.round_trip + work.instructions * kIssueLatency / gpu.clock;
  const double latency = chains / warps;
  const auto wave_seconds = [&](double wave_blocks) {
    const double share = wave_blocks / blocks;
    const double busy =
        std::max(share * work.traffic / level.bandwidth,
                 share * issue_cycles(gpu, work) / std::min(wave_blocks, gpu.sms) / gpu.clock);
    return std::pow(std::pow(latency, level.knee) + std::pow(busy, level.knee), 1 / level.knee);
  };
  const auto resident = static_cast<double>(grid.resident_blocks);
  const double rest = std::fmod(blocks, resident);
  const double waves =
      std::floor(blocks / resident) * wave_seconds(resident) + (rest > 0 ? wave_seconds(rest) : 0);

  const double slowest_warp = chains * static_cast<double>(execution.longest_warp) /
                              static_cast<double>(std::max<uint64_t>(execution.operations, 1));
  const double dispatch = std::ceil(blocks / gpu.sms) * gpu.block_start;
  return gpu.launch_start + std::max({waves, slowest_warp, dispatch});
}

double link_seconds(const Gpu& gpu, uint64_t bytes, bool upload, bool pinned) {
  const double pageable = upload ? gpu.pageable_upload_bandwidth : gpu.pageable_download_bandwidth;
  return gpu.link_latency + static_cast<double>(bytes) / (pinned ? gpu.pinned_bandwidth : pageable);
}

double device_seconds(const Gpu& gpu, uint64_t bytes) {
  return gpu.launch_start +
         static_cast<double>(bytes) / level_for(gpu, static_cast<double>(bytes)).bandwidth;
}

}  // namespace warpmark::vgpu
