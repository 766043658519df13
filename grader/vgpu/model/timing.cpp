#include "vgpu/model/timing.hpp"

#include <algorithm>
#include <cmath>

namespace warpmark::vgpu {
namespace {

using trace::Bound;

constexpr double kSpecialLanesPerCycle = 4;

/// The share of data of this extent that comes from DRAM: none while it fits in L2, and all from
/// twice that on.
double dram_share(const Gpu& gpu, double extent) {
  return std::sqrt(std::clamp(extent / gpu.facts.l2_bytes - 1, 0.0, 1.0));
}

Gpu::Level level_for(const Gpu& gpu, double share) {
  return {1 / std::lerp(1 / gpu.l2.bandwidth, 1 / gpu.dram.bandwidth, share),
          std::lerp(gpu.l2.round_trip, gpu.dram.round_trip, share),
          std::lerp(gpu.l2.knee, gpu.dram.knee, share)};
}

}  // namespace

Estimate estimate_launch(const Gpu& gpu, const Work& work) {
  const Gpu::Level level = level_for(gpu, dram_share(gpu, work.extent));
  const double traffic =
      (work.loads.sectors + work.stores.sectors + work.atomics.sectors) * kSectorBytes;
  const double chains = work.round_trips * level.round_trip + work.chain_cycles / gpu.clock;
  const double latency = chains / work.warps;
  const double cycles =
      std::max(std::max({work.instructions, work.on(Unit::Single) * kLanes / gpu.single_fmas,
                         work.on(Unit::Double) * kLanes / gpu.double_fmas,
                         work.on(Unit::Special) * kLanes / kSpecialLanesPerCycle}) /
                   gpu.subpartitions,
               work.shared_passes);
  const auto wave_seconds = [&](double wave_blocks) {
    const double share = wave_blocks / work.blocks;
    const double busy = std::max(share * traffic / level.bandwidth,
                                 share * cycles / std::min(wave_blocks, gpu.sms) / gpu.clock);
    return std::pow(std::pow(latency, level.knee) + std::pow(busy, level.knee), 1 / level.knee);
  };
  const double rest = std::fmod(work.blocks, work.resident_blocks);
  const double waves =
      std::floor(work.blocks / work.resident_blocks) * wave_seconds(work.resident_blocks) +
      (rest > 0 ? wave_seconds(rest) : 0);
  const double dispatch = std::ceil(work.blocks / gpu.sms) * gpu.block_start;
  return {gpu.launch_start + std::max({waves, chains * work.longest_share, dispatch})};
}

double link_seconds(const Gpu& gpu, uint64_t bytes, bool upload, bool pinned) {
  const double pageable = upload ? gpu.pageable_upload_bandwidth : gpu.pageable_download_bandwidth;
  return gpu.link_latency + static_cast<double>(bytes) / (pinned ? gpu.pinned_bandwidth : pageable);
}

double device_seconds(const Gpu& gpu, uint64_t bytes) {
  const auto extent = static_cast<double>(bytes);
  return gpu.launch_start + extent / level_for(gpu, dram_share(gpu, extent)).bandwidth;
}

}  // namespace warpmark::vgpu
