#include <cstring>
#include <map>

#include "cuda_api.hpp"

using namespace warpmark;
using namespace warpmark::preload;

namespace {

constexpr int kRegistersPerSm = 65536;
constexpr int kConstantBytes = 65536;

cudaError_t check_device(int device) {
  return remember(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

cudaError_t give(int* place, int value) {
  if (!place) return remember(cudaErrorInvalidValue);
  *place = value;
  return cudaSuccess;
}

/// What is not listed is a feature that the virtual GPU lacks, and reads as 0.
int attribute_value(cudaDeviceAttr attribute) {
  const wire::DeviceFacts& facts = device_facts();
  const std::map<cudaDeviceAttr, int> values{
      {cudaDevAttrComputeCapabilityMajor, facts.major},
      {cudaDevAttrComputeCapabilityMinor, facts.minor},
      {cudaDevAttrMultiProcessorCount, facts.sms},
      {cudaDevAttrClockRate, facts.clock_khz},
      {cudaDevAttrMemoryClockRate, facts.memory_clock_khz},
      {cudaDevAttrGlobalMemoryBusWidth, facts.bus_bits},
      {cudaDevAttrL2CacheSize, facts.l2_bytes},
      {cudaDevAttrWarpSize, 32},
      {cudaDevAttrMaxThreadsPerBlock, wire::kMostThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, wire::kMostThreadsPerBlock},
      {cudaDevAttrMaxBlockDimY, wire::kMostThreadsPerBlock},
      {cudaDevAttrMaxBlockDimZ, wire::kMostBlockDepth},
      {cudaDevAttrMaxGridDimX, wire::kMostGridWidth},
      {cudaDevAttrMaxGridDimY, wire::kMostGridHeight},
      {cudaDevAttrMaxGridDimZ, wire::kMostGridHeight},
      {cudaDevAttrMaxThreadsPerMultiProcessor, facts.threads_per_sm},
      {cudaDevAttrMaxBlocksPerMultiprocessor, facts.blocks_per_sm},
      {cudaDevAttrMaxSharedMemoryPerBlock, wire::kSharedBytesPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin,
       facts.shared_bytes_per_sm - wire::kReservedSharedBytes},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, facts.shared_bytes_per_sm},
      {cudaDevAttrReservedSharedMemoryPerBlock, wire::kReservedSharedBytes},
      {cudaDevAttrMaxRegistersPerBlock, kRegistersPerSm},
      {cudaDevAttrMaxRegistersPerMultiprocessor, kRegistersPerSm},
      {cudaDevAttrTotalConstantMemory, kConstantBytes},
      {cudaDevAttrMaxPitch, INT32_MAX},
      {cudaDevAttrAsyncEngineCount, 2},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrConcurrentKernels, 1},
      {cudaDevAttrCanMapHostMemory, 1},
      {cudaDevAttrUnifiedAddressing, 1},
      {cudaDevAttrManagedMemory, 1},
      {cudaDevAttrConcurrentManagedAccess, 1},
      {cudaDevAttrCooperativeLaunch, 1},
      {cudaDevAttrHostRegisterSupported, 1},
      {cudaDevAttrMemoryPoolsSupported, 1},
  };
  const auto found = values.find(attribute);
  return found == values.end() ? 0 : found->second;
}

}  // namespace

const wire::DeviceFacts& preload::device_facts() {
  static const wire::DeviceFacts facts = [] {
    wire::DeviceFacts received;
    const std::string bytes = ask({wire::Verb::Describe}).payload;
    if (bytes.size() == sizeof received) std::memcpy(&received, bytes.data(), sizeof received);
    return received;
  }();
  return facts;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (device != 0) return check_device(device);
  cudaDeviceProp& p = *properties = {};
  std::memcpy(p.name, device_facts().name.data(), device_facts().name.size());
  p.totalGlobalMem = device_facts().memory_bytes;
  p.totalConstMem = attribute_value(cudaDevAttrTotalConstantMemory);
  p.memPitch = attribute_value(cudaDevAttrMaxPitch);
  p.sharedMemPerBlock = attribute_value(cudaDevAttrMaxSharedMemoryPerBlock);
  p.sharedMemPerBlockOptin = attribute_value(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  p.sharedMemPerMultiprocessor = attribute_value(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  p.reservedSharedMemPerBlock = attribute_value(cudaDevAttrReservedSharedMemoryPerBlock);
  const std::initializer_list<std::pair<int*, cudaDeviceAttr>> fields {
    {&p.major, cudaDevAttrComputeCapabilityMajor}, {&p.minor, cudaDevAttrComputeCapabilityMinor},
        {&p.multiProcessorCount, cudaDevAttrMultiProcessorCount},
        {&p.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth},
        {&p.l2CacheSize, cudaDevAttrL2CacheSize}, {&p.warpSize, cudaDevAttrWarpSize},
        {&p.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock},
        {&p.maxThreadsDim[0], cudaDevAttrMaxBlockDimX},
        {&p.maxThreadsDim[1], cudaDevAttrMaxBlockDimY},
        {&p.maxThreadsDim[2], cudaDevAttrMaxBlockDimZ}, {&p.maxGridSize[0], cudaDevAttrMaxGridDimX},
        {&p.maxGridSize[1], cudaDevAttrMaxGridDimY}, {&p.maxGridSize[2], cudaDevAttrMaxGridDimZ},
        {&p.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor},
        {&p.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor},
        {&p.regsPerBlock, cudaDevAttrMaxRegistersPerBlock},
        {&p.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor},
        {&p.asyncEngineCount, cudaDevAttrAsyncEngineCount},
        {&p.concurrentKernels, cudaDevAttrConcurrentKernels},
        {&p.canMapHostMemory, cudaDevAttrCanMapHostMemory},
        {&p.unifiedAddressing, cudaDevAttrUnifiedAddressing},
        {&p.managedMemory, cudaDevAttrManagedMemory},
        {&p.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess},
        {&p.cooperativeLaunch, cudaDevAttrCooperativeLaunch},
        {&p.hostRegisterSupported, cudaDevAttrHostRegisterSupported},
        {&p.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported},
#if CUDART_VERSION < 13000
        {&p.clockRate, cudaDevAttrClockRate}, {&p.memoryClockRate, cudaDevAttrMemoryClockRate},
        {&p.deviceOverlap, cudaDevAttrGpuOverlap},
#endif
  };
  for (const auto& [place, attribute] : fields) *place = attribute_value(attribute);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return device == 0 ? give(value, attribute_value(attribute)) : check_device(device);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = 0;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
cudaError_t cudaSetDevice(int device) { return check_device(device); }
cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) {
  return check_device(device);
}
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaDeviceSynchronize() { return forward({wire::Verb::WaitForDevice}); }
cudaError_t cudaDeviceReset() { return forward({wire::Verb::Reset}); }

// Tuning and profiling hints, which change no result.
cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSuccess; }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return cudaSuccess; }
cudaError_t cudaDeviceSetLimit(cudaLimit /*limit*/, size_t /*value*/) { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStart() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStop() { return cudaSuccess; }
#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
#endif
