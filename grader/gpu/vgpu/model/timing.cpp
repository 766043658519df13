#include "gpu/vgpu/model/timing.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "gpu/vgpu/model/traffic.hpp"

namespace warpmark::vgpu {
namespace {

using trace::Bound;

// These constants are fitted to an H200, and taken for every architecture from Ampere to Hopper.
/// Stalls keep the units of a subpartition below their peaks.
constexpr double kIssueCycles = 1.24;
constexpr double kPipeCycles = 1.12;
constexpr double kTensorCycles = 1.4;
constexpr double kSpecialLanesPerCycle = 4;
constexpr double kCyclesBetweenBarriers = 2.3;
/// A sector that comes into L1 takes so many passes.
constexpr double kFillPasses = 0.55;
/// An SM takes in a sector, or sends one, in so many cycles.
constexpr double kIncomingCycles = 0.5;
constexpr double kOutgoingCycles = 1.3;
/// These costs are relative to L2's bandwidth, which is that of as many loads as stores.
constexpr double kL2LoadCost = 0.68;
constexpr double kL2StoreCost = 1.32;
constexpr double kL2AtomicCost = 2.1;
/// An atomic on all words of a sector takes this share of the time of one on a single word.
constexpr double kWholeSectorCost = 0.8;
/// An atomic on floats holds its sector so many times as long.
constexpr double kRealAtomicCost = 2.4;
/// Filling the GPU and draining it adds this share to a launch, up to the limit below.
constexpr double kRampShare = 0.06;
constexpr double kMostRampSeconds = 0.55e-6;
constexpr double kChainShare = 0.9;
/// A barrier waits for the slowest load, so each doubling of the warps beyond these adds this
/// share.
constexpr double kUsualWarps = 8;
constexpr double kStragglerShare = 0.33;
/// Times that overlap in part are joined by p-norms with these p.
constexpr double kUnitsOverlap = 4.2;
/// Barriers and shuffles part a kernel into phases, which the first wave goes through together.
constexpr double kFirstWaveOverlap = 2.7;
constexpr double kWarpsOverlap = 3;
constexpr double kOnChipKnee = 3;

using Bounds = std::array<double, trace::kBounds>;

double& at(Bounds& bounds, Bound bound) { return bounds.at(static_cast<size_t>(bound)); }

double joined(double p, std::initializer_list<double> times) {
  double sum = 0;
  for (const double time : times) sum += std::pow(time, p);
  return std::pow(sum, 1 / p);
}

/// Holds the seconds for which the whole launch keeps each resource busy.
struct Demands {
  Demands(const Gpu& gpu, const Work& work, const Traffic& traffic);

  /// These are as if a single SM ran the launch.
  double arithmetic = 0;
  double l1 = 0;
  double shared = 0;
  double shared_atomics = 0;
  double other_caches = 0;
  double port = 0;
  /// All SMs share these.
  double l2 = 0;
  double dram = 0;
  double atomics = 0;
  /// In a single wave, all blocks come to their closing atomics at once, and nothing hides them.
  double closing_atomics = 0;
};

Demands::Demands(const Gpu& gpu, const Work& work, const Traffic& traffic) {
  // A stream of nothing but FMAs does reach the peak.
  const double others = work.instructions - work.on(Unit::Single);
  const double stalls = std::min(work.instructions * (kIssueCycles - 1), 2 * std::max(others, 0.0));
  const double issue =
      std::max({work.instructions + stalls, work.on(Unit::Integer) * kPipeCycles,
                work.on(Unit::Single) * kLanes / gpu.single_fmas,
                work.on(Unit::Double) * kLanes / gpu.double_fmas,
                work.on(Unit::Tensor) * kLanes / gpu.tensor_fmas * kTensorCycles,
                work.on(Unit::Special) * kLanes / kSpecialLanesPerCycle * kPipeCycles});
  arithmetic =
      std::max(issue / gpu.subpartitions, work.on(Unit::Control) * kCyclesBetweenBarriers) /
      gpu.clock;
  l1 = (work.cache_passes + traffic.fetched_sectors * kFillPasses) / gpu.clock;
  shared = (work.shared_passes + work.on(Unit::Shuffle)) / gpu.clock;
  shared_atomics = work.shared_atomic_passes / gpu.clock;
  other_caches = std::max(work.texture_cycles, work.constant_cycles) / gpu.clock;
  port =
      std::max(traffic.l2_load_bytes * kIncomingCycles, traffic.l2_store_bytes * kOutgoingCycles) /
      kSectorBytes / gpu.clock;

  const double spread_atomics = traffic.l2_atomic_bytes * kL2AtomicCost / gpu.l2.bandwidth;
  l2 = (traffic.l2_load_bytes * kL2LoadCost + traffic.l2_store_bytes * kL2StoreCost) /
           gpu.l2.bandwidth +
       spread_atomics;
  const double split = 1 + gpu.split_line_cost * traffic.split_line_share;
  const double from_dram = traffic.cold_bytes * traffic.dram_share * split / gpu.dram.bandwidth;
  if (from_dram > 0)
    dram = from_dram + traffic.cold_bytes * (1 - traffic.dram_share) / gpu.l2.bandwidth;
  const double fullness =
      std::min(4 * work.atomic_lanes / std::max(traffic.l2_atomic_bytes, 1.0), 1.0);
  atomics = spread_atomics +
            gpu.atomic *
                std::max(work.busiest_slice * std::lerp(1, kWholeSectorCost, fullness * fullness),
                         work.busiest_sector * kRealAtomicCost * work.real_share);
  if (work.on(Unit::Control) > 0)
    closing_atomics = atomics * std::min(work.resident_blocks / work.blocks, 1.0);
}

/// Estimates the time of a wave, which is as many blocks as run together.
class Waves {
 public:
  Waves(const Gpu& gpu, const Work& work, const Traffic& traffic)
      : demands(gpu, work, traffic), gpu_(gpu), work_(work) {
    const double doublings = std::log2(std::max(work.warps / work.blocks / kUsualWarps, 1.0));
    const double trip = std::lerp(gpu.l2.round_trip, gpu.dram.round_trip, traffic.dram_trip_share) *
                        (1 + kStragglerShare * work.waits.joint_share() * doublings);
    waiting_ = traffic.far_trips * trip / work.warps;
    prefetching_ = work.waits.prefetches * trip / work.warps;
    chain_ = work.waits.cycles * kChainShare / gpu.clock / work.warps + work.sleep_seconds;
    const double memory_knee = std::lerp(gpu.l2.knee, gpu.dram.knee, traffic.dram_share);
    const double own = waiting_ + chain_;
    knee_ = std::lerp(kOnChipKnee, memory_knee, own > 0 ? std::min(1.25 * waiting_ / own, 1.0) : 0);
  }

  double share_of_one_sm(double blocks) const {
    return std::ceil(blocks / gpu_.sms) / work_.blocks;
  }

  /// However many warps run beside it, a warp needs its round trips and its instruction chain.
  double latency() const {
    return std::max(joined(kOnChipKnee, {waiting_ + chain_, prefetching_}), gpu_.block_turnover);
  }

  double slowest_warp() const {
    return (waiting_ + chain_ - work_.sleep_seconds) * work_.warps * work_.longest_share;
  }

  double seconds(double blocks) const {
    if (blocks == 0) return 0;
    // Warps that meet at barriers all wait for memory at once, so only other blocks fill that gap.
    const double one_block = busy(std::min(blocks, gpu_.sms));
    const double alone =
        joined(kOnChipKnee, {waiting_ + joined(kWarpsOverlap, {chain_, one_block}), prefetching_}) +
        gpu_.block_turnover;
    const double in_step = std::pow(std::pow(alone, knee_) - std::pow(one_block, knee_), 1 / knee_);
    return joined(knee_,
                  {std::lerp(latency(), std::fmax(in_step, latency()), work_.waits.joint_share()),
                   busy(blocks)});
  }

  const Demands demands;

 private:
  double busy(double blocks) const {
    const double own = share_of_one_sm(blocks);
    const double warps = own * work_.warps;
    const double memory =
        std::max({demands.l2, demands.dram, demands.atomics - demands.closing_atomics}) * blocks /
        work_.blocks;
    const bool has_phases = work_.on(Unit::Control) + work_.on(Unit::Shuffle) > 0;
    const double in_first_wave =
        has_phases ? std::min(work_.resident_blocks / work_.blocks, 1.0) : 0;
    return joined(std::lerp(kUnitsOverlap, kFirstWaveOverlap, in_first_wave),
                  {demands.arithmetic * own * std::max(gpu_.subpartitions / warps, 1.0),
                   (demands.l1 + demands.shared + demands.shared_atomics) * own,
                   demands.other_caches * own, std::max(demands.port * own, memory)});
  }

  const Gpu& gpu_;
  const Work& work_;
  double waiting_ = 0;
  double prefetching_ = 0;
  double chain_ = 0;
  double knee_ = 0;
};

}  // namespace

Estimate estimate_launch(const Gpu& gpu, const Work& work) {
  const Traffic traffic = estimate_traffic(gpu, work);
  const Waves waves(gpu, work, traffic);
  const Demands& demands = waves.demands;
  const double all =
      std::floor(work.blocks / work.resident_blocks) * waves.seconds(work.resident_blocks) +
      waves.seconds(std::fmod(work.blocks, work.resident_blocks));
  const double dispatch = std::ceil(work.blocks / gpu.sms) * gpu.block_start;
  const double seconds = joined(kUnitsOverlap, {std::max(all, waves.slowest_warp()), dispatch}) +
                         demands.closing_atomics;

  Estimate estimate{
      .seconds = gpu.launch_start + seconds + std::min(kRampShare * seconds, kMostRampSeconds),
      .l2_bytes = traffic.l2_load_bytes + traffic.l2_store_bytes + traffic.l2_atomic_bytes,
      .dram_bytes = traffic.cold_bytes * traffic.dram_share,
      .cold_bytes = traffic.cold_bytes};
  Bounds& bounds = estimate.bound_seconds;
  const double own = waves.share_of_one_sm(work.blocks);
  at(bounds, Bound::Arithmetic) = demands.arithmetic * own;
  at(bounds, Bound::L1) = std::max(demands.l1, demands.other_caches) * own;
  at(bounds, Bound::SharedMemory) = demands.shared * own;
  at(bounds, Bound::Atomics) = std::max(demands.shared_atomics * own, demands.atomics);
  // Where SMs are idle, more blocks would relieve the others' ports.
  const bool fills_sms = work.blocks >= gpu.sms;
  at(bounds, Bound::L2) = std::max(fills_sms ? demands.port * own : 0, demands.l2);
  at(bounds, Bound::Dram) = demands.dram;
  at(bounds, Bound::Latency) =
      std::max({std::ceil(work.blocks / work.resident_blocks) * waves.latency(),
                waves.slowest_warp(), fills_sms ? 0 : demands.port * own});
  at(bounds, Bound::Launch) =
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
