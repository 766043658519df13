#include "gpu/vgpu/model/traffic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpmark::vgpu {
namespace {

/// L1 gets the part of an SM's shared memory that blocks leave unused, plus this much.
constexpr double kLeastL1Bytes = 28 * 1024;
constexpr double kSectorsPerLine = double{kLineBytes} / kSectorBytes;
constexpr double kMostSplitShare = 0.35;

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

double sampled_sectors(const Reuse& reuse) {
  return static_cast<double>(std::accumulate(reuse.again.begin(), reuse.again.end(), reuse.first));
}

/// Returns the share of loaded sectors that are reused too late for a per-warp cache of this size.
double share_lost(const Work& work, double bytes_per_warp) {
  const Reuse& reuse = work.reuse;
  const auto all = sampled_sectors(reuse);
  const double sampled_warps = std::min(work.blocks, 3.0) * work.warps / work.blocks;
  if (static_cast<double>(reuse.first) * kSectorBytes / sampled_warps <= bytes_per_warp) return 0;
  const double bytes_per_request = ratio(all, static_cast<double>(reuse.requests)) * kSectorBytes;
  double lost = 0;
  for (int width = 1; width < static_cast<int>(reuse.again.size()); ++width) {
    if (std::ldexp(bytes_per_request, width - 1) > bytes_per_warp)
      lost += static_cast<double>(reuse.again.at(width));
  }
  return ratio(lost, all);
}

/// A request to L2 takes the time of two sectors at least.
double l2_bytes(const Work::Accesses& accesses) {
  return std::max(accesses.sectors, 2 * accesses.cache_lines) * kSectorBytes;
}

/// DRAM moves sectors in pairs, which doubles the cost of scattered ones.
double dram_bytes(const Work::Accesses& accesses, double share) {
  const double spread =
      std::clamp(ratio(accesses.cache_lines * kSectorsPerLine, accesses.sectors), 1.0, 2.0);
  return std::min(accesses.extent, share * accesses.sectors * spread * kSectorBytes);
}

}  // namespace

double dram_share(const Gpu& gpu, double extent) {
  return std::sqrt(std::clamp(extent / gpu.facts.l2_bytes - 1, 0.0, 1.0));
}

Traffic estimate_traffic(const Gpu& gpu, const Work& work) {
  const Reuse& reuse = work.reuse;
  const auto sampled = sampled_sectors(reuse);
  const double first = sampled > 0 ? static_cast<double>(reuse.first) / sampled : 1;
  const double blocks = std::min(work.blocks, work.resident_blocks);
  const double blocks_per_sm = std::ceil(blocks / gpu.sms);
  const double warps_per_block = work.warps / work.blocks;
  const double l1_bytes =
      kLeastL1Bytes + gpu.facts.shared_bytes_per_sm - blocks_per_sm * work.shared_bytes;
  const double lost_from_l1 = share_lost(work, l1_bytes / blocks_per_sm / warps_per_block);
  const double lost_from_l2 =
      std::min(lost_from_l1, share_lost(work, gpu.facts.l2_bytes / blocks / warps_per_block));

  // A sector that one block has loaded is assumed to be in L2 for the others.
  const double updated = dram_bytes(work.atomics, 1);
  const double stored = dram_bytes(work.stores, 1);
  const bool leaves_gaps = work.stores.ideal_sectors * kSectorBytes < 0.75 * stored;
  const double loaded = dram_bytes(work.loads, first);
  const double read = std::min(loaded + updated + (leaves_gaps ? stored : 0), work.extent);
  const double loaded_again = lost_from_l2 * work.loads.sectors * kSectorBytes;

  const double touched = std::min(work.extent, loaded + stored + updated);
  const double only_read = std::max(touched - stored - updated, 0.0);
  Traffic traffic{
      .fetched_sectors = (first + lost_from_l1) * work.loads.sectors,
      .l2_load_bytes = (first + lost_from_l1) * l2_bytes(work.loads),
      .l2_store_bytes = l2_bytes(work.stores) + work.local_sectors * kSectorBytes,
      .l2_atomic_bytes = std::max(work.atomic_turns, work.atomics.sectors) * kSectorBytes,
      .dram_share =
          dram_share(gpu, touched - only_read * (1 - gpu.facts.l2_bytes / gpu.l2_read_bytes))};
  traffic.cold_bytes = read + std::min(stored + updated, work.stores.extent) +
                       (traffic.dram_share > 0 ? loaded_again : 0);
  traffic.split_line_share =
      std::clamp(ratio(work.stores.cache_lines * kSectorsPerLine, work.stores.sectors) - 1, 0.0,
                 kMostSplitShare);
  traffic.far_trips =
      std::min(work.waits.trips, work.waits.missing_trips + lost_from_l1 * work.loads.requests);
  // Narrow requests of neighbouring blocks share a sector, and wait for the same fetch.
  const double sharers = 1 + ratio(work.loads.requests, work.loads.sectors);
  // A trip for a stray sector at a tile's edge finds what the neighbouring block has loaded.
  const double usual_sectors =
      std::min(ratio(work.loads.sectors, work.loads.requests), kSectorsPerLine);
  const double fullness =
      std::min(ratio(traffic.fetched_sectors, traffic.far_trips * usual_sectors), 1.0);
  traffic.dram_trip_share =
      traffic.dram_share * fullness *
      std::min(ratio(sharers * loaded + loaded_again, traffic.fetched_sectors * kSectorBytes), 1.0);
  return traffic;
}

}  // namespace warpmark::vgpu
