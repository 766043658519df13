#include "gpu/vgpu/model/timing.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/vgpu/model/traffic.hpp"

namespace warpmark::vgpu {
namespace {

using trace::Bound;

/// These constants hold for every architecture from Ampere to Hopper.
constexpr double kSpecialLanesPerCycle = 4;
/// Integer instructions take two cycles, on either of two pipes.
constexpr double kIntegerCycles = 1.4;
constexpr double kBarrierCycles = 2;
/// These costs are relative to L2's bandwidth, which is that of as many loads as stores.
constexpr double kL2LoadCost = 0.68;
constexpr double kL2StoreCost = 1.32;
constexpr double kL2AtomicCost = 2.1;
constexpr double kCollisionCost = 2.5;
/// Without waits for memory, latency turns into throughput more sharply.
constexpr double kOnChipKnee = 4;

using Bounds = std::array<double, trace::kBounds>;

double& at(Bounds& bounds, Bound bound) { return bounds.at(static_cast<size_t>(bound)); }

/// Returns each unit's seconds for the whole launch, as if a single SM ran it.
Bounds on_one_sm(const Gpu& gpu, const Work& work) {
  const double issue = std::max({work.instructions, work.on(Unit::Integer) * kIntegerCycles,
                                 work.on(Unit::Single) * kLanes / gpu.single_fmas,
                                 work.on(Unit::Double) * kLanes / gpu.double_fmas,
                                 work.on(Unit::Tensor) * kLanes / gpu.tensor_fmas,
                                 work.on(Unit::Special) * kLanes / kSpecialLanesPerCycle});
  Bounds cycles{};
  at(cycles, Bound::Arithmetic) =
      std::max(issue / gpu.subpartitions, work.on(Unit::Control) * kBarrierCycles);
  at(cycles, Bound::L1) = work.loads.cache_lines + work.stores.cache_lines +
                          work.atomics.cache_lines + work.local_requests;
  at(cycles, Bound::SharedMemory) = work.shared_passes + work.on(Unit::Shuffle);
  at(cycles, Bound::Atomics) = work.shared_atomic_passes;
  for (double& time : cycles) time /= gpu.clock;
  return cycles;
}

Bounds beyond_the_sms(const Gpu& gpu, const Work& work, const Traffic& traffic) {
  Bounds seconds{};
  at(seconds, Bound::L2) =
      (traffic.l2_load_bytes * kL2LoadCost + traffic.l2_store_bytes * kL2StoreCost +
       traffic.l2_atomic_bytes * kL2AtomicCost) /
      gpu.l2.bandwidth;
  const double split = 1 + gpu.split_line_cost * traffic.split_line_share;
  const double from_dram = traffic.cold_bytes * traffic.dram_share * split / gpu.dram.bandwidth;
  at(seconds, Bound::Dram) =
      from_dram > 0 ? from_dram + traffic.cold_bytes * (1 - traffic.dram_share) / gpu.l2.bandwidth
                    : 0;
  at(seconds, Bound::Atomics) = (work.atomics.sectors + work.collisions * kCollisionCost) *
                                gpu.atomic / std::max(work.atomics.extent / kLineBytes, 1.0);
  return seconds;
}

}  // namespace

Estimate estimate_launch(const Gpu& gpu, const Work& work) {
  const Traffic traffic = estimate_traffic(gpu, work);
  const double waiting = traffic.far_trips *
                         std::lerp(gpu.l2.round_trip, gpu.dram.round_trip, traffic.dram_trip_share);
  const double chains = waiting + work.chain_cycles / gpu.clock;
  // However many warps run beside it, a warp needs its round trips and its instruction chain.
  const double latency = std::max(chains / work.warps + work.sleep_seconds, gpu.block_turnover);
  const double memory_knee = std::lerp(gpu.l2.knee, gpu.dram.knee, traffic.dram_share);
  const double knee =
      std::lerp(kOnChipKnee, memory_knee, std::min(1.25 * waiting / work.warps / latency, 1.0));

  Bounds on_sm = on_one_sm(gpu, work);
  Bounds beyond = beyond_the_sms(gpu, work, traffic);
  // L1 and shared memory are one unit.
  const double sm_seconds =
      std::max(at(on_sm, Bound::Arithmetic),
               at(on_sm, Bound::L1) + at(on_sm, Bound::SharedMemory) + at(on_sm, Bound::Atomics));
  const double shared_seconds = std::ranges::max(beyond);
  const auto share_of_one_sm = [&](double blocks) {
    return std::ceil(blocks / gpu.sms) / work.blocks;
  };
  const auto wave_seconds = [&](double blocks) {
    const double busy =
        std::max(shared_seconds * blocks / work.blocks, sm_seconds * share_of_one_sm(blocks));
    return std::pow(std::pow(latency, knee) + std::pow(busy, knee), 1 / knee);
  };
  const double rest = std::fmod(work.blocks, work.resident_blocks);
  const double waves =
      std::floor(work.blocks / work.resident_blocks) * wave_seconds(work.resident_blocks) +
      (rest > 0 ? wave_seconds(rest) : 0);
  const double slowest_warp = chains * work.longest_share;
  const double dispatch = std::ceil(work.blocks / gpu.sms) * gpu.block_start;

  Estimate estimate{
      .seconds = gpu.launch_start + std::max({waves, slowest_warp, dispatch}),
      .l2_bytes = traffic.l2_load_bytes + traffic.l2_store_bytes + traffic.l2_atomic_bytes,
      .dram_bytes = traffic.cold_bytes * traffic.dram_share,
      .cold_bytes = traffic.cold_bytes};
  for (size_t i = 0; i < trace::kBounds; ++i)
    estimate.bound_seconds.at(i) =
        std::max(beyond.at(i), on_sm.at(i) * share_of_one_sm(work.blocks));
  at(estimate.bound_seconds, Bound::Latency) =
      std::max(std::ceil(work.blocks / work.resident_blocks) * latency, slowest_warp);
  at(estimate.bound_seconds, Bound::Launch) =
      estimate.seconds < gpu.launch_call ? gpu.launch_call : std::max(gpu.launch_start, dispatch);
  return estimate;
}

double link_seconds(const Gpu& gpu, uint64_t bytes, bool upload, bool pinned) {
  const double pageable = upload ? gpu.pageable_upload_bandwidth : gpu.pageable_download_bandwidth;
  return gpu.link_latency + static_cast<double>(bytes) / (pinned ? gpu.pinned_bandwidth : pageable);
}

double device_seconds(const Gpu& gpu, uint64_t bytes) {
  const auto extent = static_cast<double>(bytes);
  return gpu.launch_start +
         std::lerp(extent / gpu.l2.bandwidth, extent / gpu.dram.bandwidth, dram_share(gpu, extent));
}

}  // namespace warpmark::vgpu
