#include <cstring>
#include <span>
#include <utility>

#include "work.hpp"

using namespace warpmark;
using namespace warpmark::preload;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  /// The stack is captured at the <<<>>>, since the launch itself comes from generated code.
  protocol::Stack stack{};
  dim3 cluster{0, 0, 0};
};

// Arguments of a launch may launch kernels themselves, so configurations nest.
thread_local std::array<Configuration, 16> pending;
thread_local size_t pending_count = 0;

cudaError_t launch(const void* function, const Configuration& with, void** arguments,
                   bool cooperative) {
  const DeviceKernel* kernel = find_kernel(function);
  if (!kernel) return record_error(cudaErrorInvalidDeviceFunction);
  if (!arguments && !kernel->parameters.empty()) return record_error(cudaErrorInvalidValue);
  std::string parameters(kernel->parameter_bytes, '\0');
  for (const protocol::Parameter& parameter : kernel->parameters)
    std::memcpy(&parameters[parameter.offset], *arguments++, parameter.bytes);
  return submit({.type = cudaGraphNodeTypeKernel,
                 .arguments = {kernel->number, with.grid.x, with.grid.y, with.grid.z, with.block.x,
                               with.block.y, with.block.z, with.shared_bytes, 0, cooperative,
                               kernel->most_dynamic_shared_bytes, with.cluster.x, with.cluster.y,
                               with.cluster.z, kernel->largest_cluster},
                 .payload = parameters,
                 .kernel = function,
                 .stack = with.stack[0] != 0 ? with.stack : capture_stack()},
                with.stream);
}

dim3 cluster_of(const cudaLaunchConfig_t& config) {
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    const auto& shape = attribute.val.clusterDim;
    if (attribute.id == cudaLaunchAttributeClusterDimension) return {shape.x, shape.y, shape.z};
  }
  return {0, 0, 0};
}

}  // namespace

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  pending.at(pending_count++) = {grid, block, shared_bytes, stream, capture_stack()};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  if (pending_count == 0) return record_error(cudaErrorInvalidConfiguration);
  const Configuration& top = pending.at(--pending_count);
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(function, grid, block, arguments, shared_bytes, stream);
}
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch(
      function,
      {grid, block, shared_bytes, stream, std::exchange(pending.at(pending_count).stack, {})},
      arguments, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
  return launch(function, {grid, block, shared_bytes, stream}, arguments, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  bool cooperative = false;
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs))
    cooperative |= attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
  return launch(function,
                {config->gridDim,
                 config->blockDim,
                 config->dynamicSmemBytes,
                 config->stream,
                 {},
                 cluster_of(*config)},
                arguments, cooperative);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  const DeviceKernel* kernel = find_kernel(function);
  if (!kernel) return record_error(cudaErrorInvalidDeviceFunction);
  if (!attributes) return record_error(cudaErrorInvalidValue);
  *attributes = {};
  attributes->sharedSizeBytes = kernel->shared_bytes;
  attributes->maxThreadsPerBlock = static_cast<int>(kernel->max_threads);
  attributes->maxDynamicSharedSizeBytes = static_cast<int>(kernel->most_dynamic_shared_bytes);
  attributes->preferredShmemCarveout = kernel->carveout;
  attributes->numRegs = static_cast<int>(kernel->registers);
  attributes->ptxVersion = attributes->binaryVersion = static_cast<int>(kernel->architecture);
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  DeviceKernel* kernel = find_kernel(function);
  if (!kernel) return record_error(cudaErrorInvalidDeviceFunction);
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
    return value >= -1 && value <= 100 ? give(&kernel->carveout, value)
                                       : record_error(cudaErrorInvalidValue);
  if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
    return give(&kernel->largest_cluster,
                value != 0 ? protocol::kLargestCluster : protocol::kPortableCluster);
  if (attribute == cudaFuncAttributeClusterSchedulingPolicyPreference) return cudaSuccess;
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
    return forward(
        {protocol::Verb::Refuse, {}, "a cluster's shape as an attribute of the function"});
  const uint64_t most = device_facts().shared_bytes_per_sm - protocol::kReservedSharedBytes;
  if (value < 0 || kernel->shared_bytes + value > most)
    return record_error(cudaErrorInvalidValue, "it asks for " + std::to_string(value) +
                                                   " bytes of shared memory, and the limit is " +
                                                   std::to_string(most - kernel->shared_bytes));
  return give(&kernel->most_dynamic_shared_bytes, value);
}

#if CUDART_VERSION >= 12030
cudaError_t cudaFuncGetName(const char** name, const void* function) {
  const DeviceKernel* kernel = find_kernel(function);
  return kernel ? give(name, kernel->name) : record_error(cudaErrorInvalidDeviceFunction);
}
#endif

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*preference*/) {
  return record_error(find_kernel(function) ? cudaSuccess : cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig /*banks*/) {
  return cudaFuncSetCacheConfig(function, cudaFuncCachePreferNone);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared_bytes) {
  const DeviceKernel* kernel = find_kernel(function);
  if (!kernel) return record_error(cudaErrorInvalidDeviceFunction);
  if (shared_bytes > kernel->most_dynamic_shared_bytes) return give(blocks, 0);
  return forward_into(blocks, {protocol::Verb::Occupancy,
                               {kernel->number, static_cast<uint64_t>(threads), shared_bytes}});
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* function,
                                                 const cudaLaunchConfig_t* /*config*/) {
  const DeviceKernel* kernel = find_kernel(function);
  return kernel ? give(blocks, static_cast<int>(kernel->largest_cluster))
                : record_error(cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* config) {
  const auto volume = [](dim3 box) { return static_cast<int>(box.x * box.y * box.z); };
  int blocks = 0;
  const cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks, function, volume(config->blockDim), config->dynamicSmemBytes);
  return error == cudaSuccess ? give(clusters, blocks * device_facts().sms /
                                                   std::max(volume(cluster_of(*config)), 1))
                              : error;
}
