#include <sys/mman.h>

#include "cuda_api.hpp"

using namespace warpmark;
using namespace warpmark::preload;
using wire::Verb;

namespace {

cudaError_t allocate(void** pointer, size_t bytes, wire::Memory memory) {
  const cudaError_t error =
      forward_into(pointer, {Verb::Allocate, {static_cast<uint64_t>(memory), bytes}});
  if (error != cudaSuccess && pointer) *pointer = nullptr;
  if (error == cudaSuccess && bytes > 0 && memory != wire::Memory::Device)
    map_shared(word(*pointer), bytes);
  return error;
}

cudaError_t release(void* pointer, wire::Memory memory) {
  const Answer answer = ask({Verb::Free, {static_cast<uint64_t>(memory), word(pointer)}});
  if (answer.values[0] > 0) munmap(pointer, answer.values[0]);
  return remember(answer.error);
}

cudaError_t copy(uint64_t target, uint64_t source, size_t bytes, cudaMemcpyKind kind,
                 cudaStream_t stream, bool asynchronous) {
  return forward(
      {Verb::Copy,
       {target, source, bytes, static_cast<uint64_t>(kind), word(stream), asynchronous}});
}

/// Calls `use` with the address of bytes within a device variable.
template <class Use>
cudaError_t with_symbol(const void* variable, size_t offset, size_t bytes, Use use) {
  const auto symbol = find_symbol(variable);
  if (!symbol) return remember(cudaErrorInvalidSymbol);
  if (offset > symbol->bytes || bytes > symbol->bytes - offset)
    return remember(cudaErrorInvalidValue);
  return use(DeviceSymbol{symbol->address + offset, symbol->bytes});
}

}  // namespace

void preload::map_shared(uint64_t address, uint64_t bytes) {
  void* const place = std::bit_cast<void*>(address);
  const auto offset = static_cast<off_t>(address - wire::kSharedBase);
  // Hardware maps pinned memory in large pages, and so overlooks a small overrun.
  constexpr uint64_t kSlack = uint64_t{1} << 16;
  if (mmap(place, bytes + kSlack, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, wire::kSharedFile,
           offset) != place) {
    ask({Verb::Refuse, {}, "more pinned or managed memory than this machine can map"});
  }
  madvise(place, bytes, MADV_HUGEPAGE);
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, wire::Memory::Device);
}
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t /*stream*/) {
  return cudaMalloc(pointer, bytes);
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, wire::Memory::Pinned);
}
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return allocate(pointer, bytes, wire::Memory::Managed);
}
cudaError_t cudaFree(void* pointer) { return release(pointer, wire::Memory::Device); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) { return cudaFree(pointer); }
cudaError_t cudaFreeHost(void* pointer) { return release(pointer, wire::Memory::Pinned); }
cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return forward({Verb::Pin, {word(pointer), bytes}});
}
cudaError_t cudaHostUnregister(void* pointer) { return forward({Verb::Unpin, {word(pointer)}}); }

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  *attributes = {};
  const cudaError_t error = forward_into(&attributes->type, {Verb::Classify, {word(pointer)}});
  if (attributes->type != cudaMemoryTypeUnregistered)
    attributes->devicePointer = const_cast<void*>(pointer);
  if (attributes->type != cudaMemoryTypeDevice)
    attributes->hostPointer = const_cast<void*>(pointer);
  return error;
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  if (ask({Verb::Classify, {word(on_host)}}).values[0] == cudaMemoryTypeUnregistered)
    return remember(cudaErrorInvalidValue);
  if (word(on_host) - wire::kSharedBase >= wire::kSharedBytes)
    ask({Verb::Refuse, {}, "kernel access to memory from cudaHostRegister"});
  *on_device = on_host;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const Answer answer = ask({Verb::FreeMemory});
  if (free) *free = answer.values[0];
  if (total) *total = answer.values[1];
  return remember(answer.error);
}

cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return copy(word(target), word(source), bytes, kind, nullptr, false);
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy(word(target), word(source), bytes, kind, stream, true);
}

cudaError_t cudaMemcpyToSymbol(const void* variable, const void* source, size_t bytes,
                               size_t offset, cudaMemcpyKind kind) {
  return with_symbol(variable, offset, bytes, [&](DeviceSymbol at) {
    return copy(at.address, word(source), bytes, kind, nullptr, false);
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* variable, const void* source, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return with_symbol(variable, offset, bytes, [&](DeviceSymbol at) {
    return copy(at.address, word(source), bytes, kind, stream, true);
  });
}

cudaError_t cudaMemcpyFromSymbol(void* target, const void* variable, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return with_symbol(variable, offset, bytes, [&](DeviceSymbol at) {
    return copy(word(target), at.address, bytes, kind, nullptr, false);
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* target, const void* variable, size_t bytes,
                                      size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return with_symbol(variable, offset, bytes, [&](DeviceSymbol at) {
    return copy(word(target), at.address, bytes, kind, stream, true);
  });
}

cudaError_t cudaGetSymbolAddress(void** address, const void* variable) {
  return with_symbol(variable, 0, 0, [&](DeviceSymbol at) {
    *address = std::bit_cast<void*>(at.address);
    return cudaSuccess;
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* variable) {
  return with_symbol(variable, 0, 0, [&](DeviceSymbol at) {
    *bytes = at.bytes;
    return cudaSuccess;
  });
}

cudaError_t cudaMemsetAsync(void* target, int byte, size_t bytes, cudaStream_t stream) {
  return forward({Verb::Fill, {word(target), static_cast<uint8_t>(byte), bytes, word(stream)}});
}

cudaError_t cudaMemset(void* target, int byte, size_t bytes) {
  const cudaError_t error = cudaMemsetAsync(target, byte, bytes, nullptr);
  // Only a fill of device memory returns before it is done.
  return error == cudaSuccess && word(target) >= wire::kSharedBase ? cudaStreamSynchronize(nullptr)
                                                                   : error;
}

// Advice changes speed only, and the timing model does not go into it.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation to,
                                 unsigned /*flags*/, cudaStream_t stream) {
  return forward(
      {Verb::Prefetch, {word(pointer), bytes, to.type == cudaMemLocationTypeDevice, word(stream)}});
}
cudaError_t cudaMemAdvise(const void* /*pointer*/, size_t /*bytes*/, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*where*/) {
  return cudaSuccess;
}
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int to, cudaStream_t stream) {
  return forward({Verb::Prefetch, {word(pointer), bytes, to != cudaCpuDeviceId, word(stream)}});
}
cudaError_t cudaMemAdvise(const void* /*pointer*/, size_t /*bytes*/, cudaMemoryAdvise /*advice*/,
                          int /*where*/) {
  return cudaSuccess;
}
#endif
