#include "pools.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "capture.hpp"

using namespace warpmark;
using namespace warpmark::preload;
using protocol::Verb;

/// A pool only keeps statistics. Memory is never reused, so that a use after free is detected.
struct CUmemPoolHandle_st {
  uint64_t used = 0;
  uint64_t most_used = 0;
  /// A real pool would retain this much memory, up to its threshold.
  uint64_t held = 0;
  uint64_t most_reserved = 0;
  uint64_t threshold = 0;
  std::map<cudaMemPoolAttr, int> policies{{cudaMemPoolReuseFollowEventDependencies, 1},
                                          {cudaMemPoolReuseAllowOpportunistic, 1},
                                          {cudaMemPoolReuseAllowInternalDependencies, 1}};

  static uint64_t in_chunks(uint64_t bytes) {
    constexpr uint64_t kChunk = uint64_t{32} << 20;
    return (bytes + kChunk - 1) / kChunk * kChunk;
  }
  uint64_t reserved() const { return in_chunks(std::max(used, std::min(held, threshold))); }
  void add(uint64_t bytes) {
    used += bytes;
    most_used = std::max(most_used, used);
    held = std::max(held, used);
    most_reserved = std::max(most_reserved, reserved());
  }
};

namespace {

constexpr auto kDeviceMemory = static_cast<uint64_t>(protocol::Memory::Device);
constexpr auto kInStream = static_cast<uint64_t>(protocol::Timing::InStream);
constexpr auto kInternal = static_cast<uint64_t>(protocol::Timing::Internal);

struct Pools {
  std::recursive_mutex lock;
  CUmemPoolHandle_st standard;
  CUmemPoolHandle_st of_graphs{.threshold = UINT64_MAX};
  cudaMemPool_t current = &standard;
  std::map<cudaMemPool_t, std::shared_ptr<CUmemPoolHandle_st>> made;

  struct Entry {
    cudaMemPool_t pool = nullptr;
    uint64_t bytes = 0;
    /// Keeps the pool or graph allocation alive while the program holds the memory.
    std::shared_ptr<void> owner;
  };
  std::map<void*, Entry> taken;
  std::map<void*, std::weak_ptr<GraphAllocation>> in_graphs;

  bool has(cudaMemPool_t pool) const { return pool == &standard || made.contains(pool); }
  void track(void* address, const Entry& entry) {
    entry.pool->add(entry.bytes);
    taken[address] = entry;
  }
  bool untrack(void* address) {
    const auto entry = taken.extract(address);
    if (entry) entry.mapped().pool->used -= entry.mapped().bytes;
    return !entry.empty();
  }
};

Pools& pools() { return never_destroyed<Pools>(); }

template <class Use>
cudaError_t with_pool(cudaMemPool_t pool, Use use) {
  const std::lock_guard guard(pools().lock);
  return pools().has(pool) ? use(*pool) : record_error(cudaErrorInvalidValue);
}

cudaError_t give_figure(void* place, uint64_t figure) {
  return give(static_cast<uint64_t*>(place), figure);
}

/// CUDA accepts only the value 0, which resets a high-water mark to the current level.
cudaError_t reset_mark(uint64_t& mark, uint64_t level, const void* value) {
  if (!value || *static_cast<const uint64_t*>(value) != 0)
    return record_error(cudaErrorInvalidValue);
  mark = level;
  return cudaSuccess;
}

std::shared_ptr<GraphAllocation> graph_allocation_at(void* address) {
  const std::lock_guard guard(pools().lock);
  const auto found = pools().in_graphs.find(address);
  return found == pools().in_graphs.end() ? nullptr : found->second.lock();
}

}  // namespace

GraphAllocation::~GraphAllocation() {
  const std::lock_guard guard(pools().lock);
  pools().in_graphs.erase(address_);
  // The free is Internal, because destroying a graph does not synchronise.
  ask({Verb::Free, {kDeviceMemory, word(address_), kInternal}});
}

cudaError_t GraphAllocation::take() {
  const std::lock_guard guard(pools().lock);
  if (is_taken()) return cudaErrorInvalidValue;
  pools().track(address_, {&pools().of_graphs, bytes_, graph_allocation_at(address_)});
  return cudaSuccess;
}

cudaError_t GraphAllocation::give_back() {
  const std::lock_guard guard(pools().lock);
  return pools().untrack(address_) ? cudaSuccess : cudaErrorInvalidValue;
}

bool GraphAllocation::is_taken() const {
  const std::lock_guard guard(pools().lock);
  return pools().taken.contains(address_);
}

cudaError_t preload::allocate_in_graph(void** pointer, size_t bytes, cudaStream_t stream) {
  const cudaError_t error =
      forward_into(pointer, {Verb::Allocate, {kDeviceMemory, bytes, kInternal}});
  if (error != cudaSuccess) return error;
  const auto allocation = std::make_shared<GraphAllocation>(*pointer, bytes);
  {
    const std::lock_guard guard(pools().lock);
    pools().in_graphs[*pointer] = allocation;
  }
  return submit({.type = cudaGraphNodeTypeMemAlloc, .allocation = allocation}, stream);
}

cudaError_t preload::free_in_graph(void* pointer, cudaStream_t stream) {
  const auto allocation = graph_allocation_at(pointer);
  if (!allocation) return record_error(cudaErrorInvalidValue);
  return submit({.type = cudaGraphNodeTypeMemFree, .allocation = allocation}, stream);
}

void preload::forget_pool_memory() {
  const std::lock_guard guard(pools().lock);
  std::erase_if(pools().taken,
                [](const auto& entry) { return entry.second.pool != &pools().of_graphs; });
  pools().standard = {};
  pools().current = &pools().standard;
}

std::optional<cudaError_t> preload::return_to_pool(void* pointer) {
  if (const auto allocation = graph_allocation_at(pointer))
    return record_error(allocation->give_back());
  const std::lock_guard guard(pools().lock);
  pools().untrack(pointer);
  return std::nullopt;
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  const uint64_t number = number_of(stream);
  if (is_capturing(number)) return allocate_in_graph(pointer, bytes, stream);
  return with_pool(pool, [&](CUmemPoolHandle_st& /*stats*/) {
    const cudaError_t error =
        forward_into(pointer, {Verb::Allocate, {kDeviceMemory, bytes, kInStream, number}});
    if (error == cudaSuccess && bytes > 0)
      pools().track(*pointer,
                    {pool, bytes, pools().made.contains(pool) ? pools().made[pool] : nullptr});
    return error;
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  cudaMemPool_t pool = nullptr;
  cudaDeviceGetMemPool(&pool, 0);
  return cudaMallocFromPoolAsync(pointer, bytes, pool, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  const uint64_t number = number_of(stream);
  if (pointer && is_capturing(number)) return free_in_graph(pointer, stream);
  const auto result = return_to_pool(pointer);
  return result ? *result
                : release(pointer, {Verb::Free, {kDeviceMemory, word(pointer), kInStream, number}});
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return device == 0 ? give(pool, &pools().standard) : check_device(device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  const std::lock_guard guard(pools().lock);
  return device == 0 ? give(pool, pools().current) : check_device(device);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  if (device != 0) return check_device(device);
  return with_pool(pool, [](CUmemPoolHandle_st& stats) { return give(&pools().current, &stats); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  if (!pool || !properties) return record_error(cudaErrorInvalidValue);
  if (properties->location.type != cudaMemLocationTypeDevice)
    ask({Verb::Refuse, {}, "memory pools on the host (cudaMemPoolCreate)"});
  const auto made = std::make_shared<CUmemPoolHandle_st>();
  const std::lock_guard guard(pools().lock);
  pools().made[made.get()] = made;
  return give(pool, made.get());
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  const std::lock_guard guard(pools().lock);
  if (pools().current == pool) pools().current = &pools().standard;
  return record_error(pools().made.erase(pool) > 0 ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
  return with_pool(pool, [&](CUmemPoolHandle_st& stats) {
    return give(&stats.held, std::min(stats.held, bytes));
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return with_pool(pool, [&](CUmemPoolHandle_st& stats) {
    switch (attribute) {
      case cudaMemPoolAttrReleaseThreshold: return give_figure(value, stats.threshold);
      case cudaMemPoolAttrReservedMemCurrent: return give_figure(value, stats.reserved());
      case cudaMemPoolAttrReservedMemHigh: return give_figure(value, stats.most_reserved);
      case cudaMemPoolAttrUsedMemCurrent: return give_figure(value, stats.used);
      case cudaMemPoolAttrUsedMemHigh: return give_figure(value, stats.most_used);
      default:
        return stats.policies.contains(attribute)
                   ? give(static_cast<int*>(value), stats.policies[attribute])
                   : record_error(cudaErrorInvalidValue);
    }
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  if (!value) return record_error(cudaErrorInvalidValue);
  return with_pool(pool, [&](CUmemPoolHandle_st& stats) {
    switch (attribute) {
      case cudaMemPoolAttrReleaseThreshold:
        return give(&stats.threshold, *static_cast<uint64_t*>(value));
      case cudaMemPoolAttrReservedMemHigh:
        return reset_mark(stats.most_reserved, stats.reserved(), value);
      case cudaMemPoolAttrUsedMemHigh: return reset_mark(stats.most_used, stats.used, value);
      default:
        return stats.policies.contains(attribute)
                   ? give(&stats.policies[attribute], *static_cast<int*>(value))
                   : record_error(cudaErrorInvalidValue);
    }
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  if (device != 0) return check_device(device);
  const std::lock_guard guard(pools().lock);
  // Memory counts as a graph's until it is trimmed, so "used" and "reserved" are the same.
  const bool high =
      attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
  return give_figure(value, high ? pools().of_graphs.most_reserved : pools().of_graphs.reserved());
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  if (device != 0) return check_device(device);
  if (attribute != cudaGraphMemAttrUsedMemHigh && attribute != cudaGraphMemAttrReservedMemHigh)
    return record_error(cudaErrorInvalidValue);
  const std::lock_guard guard(pools().lock);
  return reset_mark(pools().of_graphs.most_reserved, pools().of_graphs.reserved(), value);
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  const std::lock_guard guard(pools().lock);
  return device == 0 ? give(&pools().of_graphs.held, 0) : check_device(device);
}
