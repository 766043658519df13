#include <sys/mman.h>

#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>

#include "capture.hpp"

using namespace warpmark;
using namespace warpmark::preload;

namespace {

constexpr int kConstantBytes = 65536;
constexpr int kPciBus = 1;
constexpr size_t kMiB = size_t{1} << 20;

struct Preferences {
  unsigned flags = 0;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::map<cudaLimit, size_t> limits{
      {cudaLimitStackSize, 1024},
      {cudaLimitPrintfFifoSize, 8 * kMiB},
      {cudaLimitMallocHeapSize, 8 * kMiB},
      {cudaLimitDevRuntimePendingLaunchCount, protocol::kUsualPendingLaunches},
      {cudaLimitMaxL2FetchGranularity, 64},
      {cudaLimitPersistingL2CacheSize, 0}};
};

std::mutex preferences_lock;

template <class Use>
cudaError_t with_preferences(Use use) {
  const std::lock_guard guard(preferences_lock);
  return use(never_destroyed<Preferences>());
}

cudaError_t refuse_limit(cudaLimit limit) {
  return record_error(limit == cudaLimitDevRuntimeSyncDepth ? cudaErrorUnsupportedLimit
                                                            : cudaErrorInvalidValue);
}

/// An unlisted attribute is a feature that the virtual GPU lacks, and reads as 0.
int attribute_value(cudaDeviceAttr attribute) {
  const protocol::DeviceFacts& facts = device_facts();
  const std::map<cudaDeviceAttr, int> values{
      {cudaDevAttrComputeCapabilityMajor, facts.major},
      {cudaDevAttrComputeCapabilityMinor, facts.minor},
      {cudaDevAttrMultiProcessorCount, facts.sms},
      {cudaDevAttrClockRate, facts.clock_khz},
      {cudaDevAttrMemoryClockRate, facts.memory_clock_khz},
      {cudaDevAttrGlobalMemoryBusWidth, facts.bus_bits},
      {cudaDevAttrL2CacheSize, facts.l2_bytes},
      {cudaDevAttrWarpSize, 32},
      {cudaDevAttrMaxThreadsPerBlock, protocol::kMostThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, protocol::kMostThreadsPerBlock},
      {cudaDevAttrMaxBlockDimY, protocol::kMostThreadsPerBlock},
      {cudaDevAttrMaxBlockDimZ, protocol::kMostBlockDepth},
      {cudaDevAttrMaxGridDimX, protocol::kMostGridWidth},
      {cudaDevAttrMaxGridDimY, protocol::kMostGridHeight},
      {cudaDevAttrMaxGridDimZ, protocol::kMostGridHeight},
      {cudaDevAttrMaxThreadsPerMultiProcessor, facts.threads_per_sm},
      {cudaDevAttrMaxBlocksPerMultiprocessor, facts.blocks_per_sm},
      {cudaDevAttrMaxSharedMemoryPerBlock, protocol::kSharedBytesPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin,
       facts.shared_bytes_per_sm - protocol::kReservedSharedBytes},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, facts.shared_bytes_per_sm},
      {cudaDevAttrReservedSharedMemoryPerBlock, protocol::kReservedSharedBytes},
      {cudaDevAttrMaxRegistersPerBlock, protocol::kRegistersPerSm},
      {cudaDevAttrMaxRegistersPerMultiprocessor, protocol::kRegistersPerSm},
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
      {cudaDevAttrStreamPrioritiesSupported, 1},
      {cudaDevAttrGlobalL1CacheSupported, 1},
      {cudaDevAttrLocalL1CacheSupported, 1},
      {cudaDevAttrComputePreemptionSupported, 1},
      {cudaDevAttrEccEnabled, 1},
      {cudaDevAttrPciBusId, kPciBus},
      {cudaDevAttrClusterLaunch, facts.major >= 9 ? 1 : 0},
      {cudaDevAttrMaxTexture1DWidth, 131072},
      {cudaDevAttrMaxTexture2DWidth, 131072},
      {cudaDevAttrMaxTexture2DHeight, 65536},
      {cudaDevAttrMaxTexture3DWidth, 16384},
      {cudaDevAttrMaxTexture3DHeight, 16384},
      {cudaDevAttrMaxTexture3DDepth, 16384},
      {cudaDevAttrTextureAlignment, 512},
      {cudaDevAttrTexturePitchAlignment, 32},
      {cudaDevAttrSurfaceAlignment, 512},
      {cudaDevAttrMaxPersistingL2CacheSize, facts.l2_bytes / 8 * 5},
      {cudaDevAttrMaxAccessPolicyWindowSize, 128 * kMiB},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, facts.singles_per_double},
  };
  const auto found = values.find(attribute);
  return found == values.end() ? 0 : found->second;
}

}  // namespace

cudaError_t preload::check_device(int device) {
  return device == 0
             ? cudaSuccess
             : record_error(cudaErrorInvalidDevice, "it names device " + std::to_string(device) +
                                                        ", and the only one is 0");
}

const protocol::DeviceFacts& preload::device_facts() {
  static const protocol::DeviceFacts facts = [] {
    protocol::DeviceFacts received;
    const std::string bytes = ask({protocol::Verb::Describe}).payload;
    if (bytes.size() == sizeof received) std::memcpy(&received, bytes.data(), sizeof received);
    return received;
  }();
  return facts;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (device != 0) return check_device(device);
  if (!properties) return record_error(cudaErrorInvalidValue);
  cudaDeviceProp& p = *properties = {};
  std::memcpy(p.uuid.bytes, "warpmark virtual", sizeof p.uuid.bytes);
  p.textureAlignment = attribute_value(cudaDevAttrTextureAlignment);
  p.texturePitchAlignment = attribute_value(cudaDevAttrTexturePitchAlignment);
  p.surfaceAlignment = attribute_value(cudaDevAttrSurfaceAlignment);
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
        {&p.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported},
        {&p.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported},
        {&p.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported},
        {&p.computePreemptionSupported, cudaDevAttrComputePreemptionSupported},
        {&p.clusterLaunch, cudaDevAttrClusterLaunch},
        {&p.maxTexture1D, cudaDevAttrMaxTexture1DWidth},
        {&p.maxTexture2D[0], cudaDevAttrMaxTexture2DWidth},
        {&p.maxTexture2D[1], cudaDevAttrMaxTexture2DHeight},
        {&p.maxTexture3D[0], cudaDevAttrMaxTexture3DWidth},
        {&p.maxTexture3D[1], cudaDevAttrMaxTexture3DHeight},
        {&p.maxTexture3D[2], cudaDevAttrMaxTexture3DDepth}, {&p.ECCEnabled, cudaDevAttrEccEnabled},
        {&p.pciBusID, cudaDevAttrPciBusId},
        {&p.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize},
        {&p.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize},
#if CUDART_VERSION < 13000
        {&p.singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio},
        {&p.clockRate, cudaDevAttrClockRate}, {&p.memoryClockRate, cudaDevAttrMemoryClockRate},
        {&p.deviceOverlap, cudaDevAttrGpuOverlap},
#endif
  };
  for (const auto& [place, attribute] : fields) *place = attribute_value(attribute);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (attribute <= 0 || attribute >= cudaDevAttrMax)
    return record_error(cudaErrorInvalidValue, "there is no such attribute");
  return device == 0 ? give(value, attribute_value(attribute)) : check_device(device);
}

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
cudaError_t cudaSetDevice(int device) { return check_device(device); }
cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) {
  return check_device(device);
}
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wishes*/) {
  return give(device, 0);
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return device == 0 && peer == 0 ? give(can, 0) : record_error(cudaErrorInvalidDevice);
}
cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return record_error(cudaErrorInvalidDevice);
}
cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int device) {
  if (!text || room <= 0) return record_error(cudaErrorInvalidValue);
  std::snprintf(text, room, "0000:%02X:00.0", kPciBus);
  return check_device(device);
}

cudaError_t cudaDeviceSynchronize() {
  const cudaError_t error = forbid_in_any_capture();
  return error == cudaSuccess ? forward({protocol::Verb::WaitForDevice}) : error;
}

cudaError_t cudaDeviceReset() {
  const Answer answer = ask({protocol::Verb::Reset});
  for (size_t at = 0; at < answer.payload.size(); at += sizeof(protocol::Guard)) {
    protocol::Guard gone;
    std::memcpy(&gone, &answer.payload[at], sizeof gone);
    munmap(std::bit_cast<void*>(gone.begin), gone.end - gone.begin);
  }
  forget_streams();
  forget_registered_memory();
  forget_pool_memory();
  with_preferences([](Preferences& own) { return give(&own, {}); });
  return record_error(answer.error);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  if (limit == cudaLimitMallocHeapSize) ask({protocol::Verb::LimitHeap, {value}});
  if (limit == cudaLimitDevRuntimePendingLaunchCount) ask({protocol::Verb::LimitChildren, {value}});
  return with_preferences([&](Preferences& own) {
    return own.limits.contains(limit) ? give(&own.limits[limit], value) : refuse_limit(limit);
  });
}
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return with_preferences([&](Preferences& own) {
    return own.limits.contains(limit) ? give(value, own.limits[limit]) : refuse_limit(limit);
  });
}

// The remaining calls are tuning and profiling hints, which change no result.
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return with_preferences([&](Preferences& own) { return give(&own.flags, flags); });
}
cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return with_preferences(
      [&](Preferences& own) { return give(flags, own.flags | cudaDeviceMapHost); });
}
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cache) {
  return with_preferences([&](Preferences& own) { return give(&own.cache, cache); });
}
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* cache) {
  return with_preferences([&](Preferences& own) { return give(cache, own.cache); });
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) { return cudaSuccess; }
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return give(banks, cudaSharedMemBankSizeFourByte);
}
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStart() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStop() { return cudaSuccess; }
#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
#endif
