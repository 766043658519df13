#include "gpu/vgpu/runtime/launch_limits.hpp"

#include <fmt/format.h>

namespace warpmark::vgpu {
namespace {

struct BrokenLimit {
  std::string reason;
  std::string hint;
  protocol::Error error = protocol::kInvalidConfiguration;
};

std::optional<BrokenLimit> broken_dimension(const Exchange& x) {
  constexpr std::array kNames{"gridDim.x",  "gridDim.y",  "gridDim.z",
                              "blockDim.x", "blockDim.y", "blockDim.z"};
  constexpr std::array<uint64_t, 6> kMost{
      protocol::kMostGridWidth,       protocol::kMostGridHeight,      protocol::kMostGridHeight,
      protocol::kMostThreadsPerBlock, protocol::kMostThreadsPerBlock, protocol::kMostBlockDepth};
  for (size_t i = 0; i < kMost.size(); ++i) {
    const uint64_t given = x.argument(1 + i);
    if (given == 0)
      return {{fmt::format("{} is 0, and must be at least 1", kNames.at(i)),
               "Round the division up, and leave the launch out where there is nothing to do."}};
    if (given > kMost.at(i))
      return {
          {fmt::format("{} is {}, and the limit is {}", kNames.at(i), given, kMost.at(i)),
           i < 3 ? "Put the long dimension into x, or let each block loop over several pieces."
                 : "The grid comes first in <<<grid, block>>>. Use more blocks of fewer threads."}};
  }
  return std::nullopt;
}

std::optional<BrokenLimit> broken_cluster(const Exchange& x, const Grid& grid) {
  constexpr int kFirstWithClusters = 9;
  if (grid.kernel->cluster[0] != 0 && grid.cluster != grid.kernel->cluster)
    return {{"it asks for other clusters than the kernel's __cluster_dims__",
             "Give the size in one of the two places.", protocol::kInvalidClusterSize}};
  if (grid.cluster == trace::Dim3{1, 1, 1}) return std::nullopt;
  if (x.device.gpu.facts.major < kFirstWithClusters)
    return {{"it asks for clusters, which this GPU lacks",
             "Clusters need sm_90, as the machines h100 and h200 have.",
             protocol::kInvalidClusterSize}};
  const uint64_t most =
      std::clamp<uint64_t>(x.argument(14), protocol::kPortableCluster, protocol::kLargestCluster);
  for (size_t axis = 0; axis < grid.cluster.size(); ++axis) {
    if (grid.cluster.at(axis) == 0 || grid.blocks.at(axis) % grid.cluster.at(axis) != 0)
      return {{fmt::format("gridDim.{} is {}, which is no multiple of the cluster's {}",
                           "xyz"[axis], grid.blocks.at(axis), grid.cluster.at(axis)),
               "The grid counts blocks, not clusters. Round it up.",
               protocol::kInvalidClusterSize}};
  }
  if (grid.cluster_size() <= most) return std::nullopt;
  return {{fmt::format("a cluster has {} blocks, and the limit is {}", grid.cluster_size(), most),
           "Up to 16 need cudaFuncAttributeNonPortableClusterSizeAllowed.",
           protocol::kInvalidClusterSize}};
}

std::optional<BrokenLimit> broken_limit(const Exchange& x, const Grid& grid) {
  if (auto broken = broken_dimension(x)) return broken;
  const Kernel& kernel = *grid.kernel;
  const uint64_t threads = trace::volume(grid.threads);
  const uint64_t shared = kernel.static_shared_bytes + x.argument(7);
  const uint64_t most_dynamic = std::min<uint64_t>(x.argument(10), INT32_MAX);
  if (threads > kernel.max_threads)
    return {
        {fmt::format(
             "a block has {} threads, and the limit{} is {}", threads,
             kernel.max_threads < protocol::kMostThreadsPerBlock ? " of its __launch_bounds__" : "",
             kernel.max_threads),
         "The threads of a block are the product of its three dimensions. Use more blocks of "
         "fewer threads."}};
  if (x.argument(7) > most_dynamic)
    return {{fmt::format("it asks for {} bytes of dynamic shared memory, and the limit is {}",
                         x.argument(7), most_dynamic),
             "The size is in bytes, for one block. More than 48 KiB in all needs "
             "cudaFuncSetAttribute with "
             "cudaFuncAttributeMaxDynamicSharedMemorySize."}};
  if (x.device.gpu.blocks_per_sm(threads, shared) == 0)
    return {{fmt::format("a block needs {} bytes of shared memory, and the limit is {}", shared,
                         x.device.gpu.facts.shared_bytes_per_sm - protocol::kReservedSharedBytes),
             "Use smaller tiles."}};
  if (grid.resident_blocks == 0)
    return {
        {fmt::format(
             "a block has {} threads of {} registers each, and an SM has registers for {} of them",
             threads, kernel.registers, x.device.gpu.threads_within_registers(kernel.registers)),
         "Use smaller blocks, or give the kernel __launch_bounds__.", protocol::kOutOfResources}};
  if (auto broken = broken_cluster(x, grid)) return broken;
  if (x.argument(9) != 0 && trace::volume(grid.blocks) > grid.resident_blocks)
    return {{fmt::format("it is cooperative and has {} blocks, and the GPU holds {} at once",
                         trace::volume(grid.blocks), grid.resident_blocks),
             "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor.",
             protocol::kCooperativeTooLarge}};
  return std::nullopt;
}

}  // namespace

bool check_limits(Exchange& x, const Grid& grid) {
  const std::optional<BrokenLimit> broken = broken_limit(x, grid);
  if (!broken) return true;
  x.refuse(broken->error, broken->reason, trace::Refusal::Configuration);
  x.device.refused.is_reported = true;
  x.device.report(
      {trace::HostFault::RefusedLaunch, x.call.stack, -1,
       fmt::format("The launch of {} was refused: {}.", grid.kernel->name, broken->reason),
       broken->hint});
  return false;
}

}  // namespace warpmark::vgpu
