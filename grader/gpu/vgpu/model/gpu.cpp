#include "gpu/vgpu/model/gpu.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/vgpu/lanes.hpp"
#include "support/error.hpp"

namespace warpmark::vgpu {
namespace {

/// Hopper's figure is measured with mma.sync, which reaches 58% of the rate of wgmma. The others
/// are those of the data sheets for professional cards.
double usual_tensor_fmas(int architecture) {
  if (architecture >= 90) return 297;
  return architecture == 80 ? 256 : 128;
}

}  // namespace

Gpu::Gpu(const std::string& name, const std::map<std::string, double>& figures) {
  const auto figure = [&](const std::string& path) {
    const auto found = figures.find(path);
    if (found == figures.end() || !(found->second > 0)) {
      throw CannotRun("the machine file needs a positive figure '" + path + "'");
    }
    return found->second;
  };
  const auto whole = [&](const std::string& path) { return static_cast<int>(figure(path)); };
  const auto level = [&](const std::string& path) {
    return Level{figure(path + ".sustained"), figure(path + ".round_trip"), figure(path + ".knee")};
  };
  sms = figure("gpu.sms");
  subpartitions = figure("gpu.subpartitions");
  clock = figure("gpu.clock");
  single_fmas = figure("gpu.fmas_per_cycle.single");
  double_fmas = figure("gpu.fmas_per_cycle.double");
  dram = level("gpu.dram");
  l2 = level("gpu.l2");
  launch_call = figure("gpu.launch.call");
  launch_start = figure("gpu.launch.start");
  block_start = figure("gpu.launch.block");
  const auto optional = [&](const std::string& path, double otherwise) {
    return figures.contains(path) ? figure(path) : otherwise;
  };
  tensor_fmas = optional("gpu.fmas_per_cycle.tensor", usual_tensor_fmas(whole("gpu.architecture")));
  l2_read_bytes = optional("gpu.l2.read_size",
                           figure("gpu.l2.size") * (whole("gpu.architecture") >= 90 ? 1.55 : 1));
  block_turnover = optional("gpu.launch.turnover", 0);
  atomic = optional("gpu.l2.atomic", 1.4 / clock);
  split_line_cost = optional("gpu.dram.split_line_cost", 0);
  link_latency = figure("link.latency");
  pinned_bandwidth = figure("link.pinned");
  pageable_upload_bandwidth = figure("link.pageable_upload");
  pageable_download_bandwidth = figure("link.pageable_download");

  name.copy(facts.name.data(), facts.name.size() - 1);
  facts.memory_bytes = static_cast<uint64_t>(figure("gpu.dram.size"));
  facts.major = whole("gpu.architecture") / 10;
  facts.minor = whole("gpu.architecture") % 10;
  facts.sms = whole("gpu.sms");
  facts.clock_khz = static_cast<int>(std::lround(clock / 1e3));
  facts.bus_bits = whole("gpu.dram.bus") * 8;
  // Programs work out the peak as twice the clock times the bus.
  facts.memory_clock_khz =
      static_cast<int>(std::lround(figure("gpu.dram.bandwidth") / figure("gpu.dram.bus") / 2e3));
  facts.l2_bytes = whole("gpu.l2.size");
  facts.threads_per_sm = whole("gpu.per_sm.threads");
  facts.blocks_per_sm = whole("gpu.per_sm.blocks");
  facts.shared_bytes_per_sm = whole("gpu.per_sm.shared");
  facts.singles_per_double = static_cast<int>(std::lround(single_fmas / double_fmas));
}

uint64_t Gpu::blocks_per_sm(uint64_t threads, uint64_t shared_bytes, uint64_t registers) const {
  if (threads == 0 || threads > protocol::kMostThreadsPerBlock || shared_bytes > INT32_MAX)
    return 0;
  return std::min<uint64_t>(
      {static_cast<uint64_t>(facts.blocks_per_sm), facts.threads_per_sm / round_up(threads, kLanes),
       threads_within_registers(registers) / round_up(threads, kLanes),
       facts.shared_bytes_per_sm / round_up(shared_bytes + protocol::kReservedSharedBytes, 128)});
}

uint64_t Gpu::threads_within_registers(uint64_t registers) const {
  // Each subpartition has its share of the registers, and gives them to a warp in units of 256.
  const auto parts = static_cast<uint64_t>(std::ceil(subpartitions));
  const uint64_t per_warp = round_up(std::max<uint64_t>(registers, 1) * kLanes, 256);
  return protocol::kRegistersPerSm / parts / per_warp * parts * kLanes;
}

double Gpu::share_of(const trace::Launch& launch, uint64_t resident_blocks,
                     double bytes_per_second) const {
  constexpr double kMostConcurrentKernels = 128;

  const auto blocks = static_cast<double>(trace::volume(launch.grid));
  const double warps =
      blocks * std::ceil(static_cast<double>(trace::volume(launch.block)) / kLanes);
  // A warp counts as a whole subpartition, so that kernels together never exceed a peak.
  return std::min(
      1.0, std::max({1 / kMostConcurrentKernels, blocks / static_cast<double>(resident_blocks),
                     warps / (sms * subpartitions), bytes_per_second / dram.bandwidth}));
}

}  // namespace warpmark::vgpu
