#include <sys/mman.h>

#include "capture.hpp"
#include "pools.hpp"
#include "registered.hpp"

using namespace warpmark;
using namespace warpmark::preload;
using protocol::Verb;

namespace {

cudaError_t allocate(void** pointer, size_t bytes, protocol::Memory memory, size_t row_bytes = 0,
                     size_t pitch = 0) {
  if (const cudaError_t error = forbid_in_strict_capture(); error != cudaSuccess) return error;
  const cudaError_t error = forward_into(
      pointer, {Verb::Allocate, {static_cast<uint64_t>(memory), bytes, 0, 0, row_bytes, pitch}});
  if (error != cudaSuccess && pointer) *pointer = nullptr;
  if (error == cudaSuccess && bytes > 0 && memory != protocol::Memory::Device)
    map_shared(word(*pointer), bytes);
  return error;
}

cudaError_t release_now(void* pointer, protocol::Memory memory) {
  if (const cudaError_t error = forbid_in_strict_capture(); error != cudaSuccess) return error;
  const auto result = memory == protocol::Memory::Device ? return_to_pool(pointer) : std::nullopt;
  return result ? *result
                : release(pointer, {Verb::Free, {static_cast<uint64_t>(memory), word(pointer)}});
}

cudaError_t prefetch(const void* pointer, size_t bytes, bool to_device, cudaStream_t stream) {
  const uint64_t number = number_of(stream);
  if (const cudaError_t error = forbid_in_capture(number); error != cudaSuccess) return error;
  return forward({Verb::Prefetch, {word(pointer), bytes, to_device, number}});
}

cudaError_t check_managed(const void* pointer) {
  const Answer answer = ask({Verb::Classify, {word(pointer)}});
  if (answer.error != cudaSuccess) return record_error(answer.error);
  return record_error(
      answer.values[0] == cudaMemoryTypeManaged ? cudaSuccess : cudaErrorInvalidValue,
      "its memory is not from cudaMallocManaged");
}

}  // namespace

cudaError_t preload::release(void* pointer, const Message& request) {
  const Answer answer = ask(request);
  if (answer.values[0] > 0) munmap(pointer, answer.values[0]);
  return record_error(answer.error);
}

void preload::map_shared(uint64_t address, uint64_t bytes) {
  void* const place = std::bit_cast<void*>(address);
  const auto offset = static_cast<off_t>(address - protocol::kSharedBase);
  // CUDA maps pinned memory in large pages, so a small overrun goes unnoticed on hardware too.
  constexpr uint64_t kSlack = uint64_t{1} << 16;
  if (mmap(place, bytes + kSlack, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
           protocol::kSharedFile, offset) != place) {
    ask({Verb::Refuse, {}, "more pinned or managed memory than this machine can map"});
  }
  madvise(place, bytes, MADV_HUGEPAGE);
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, protocol::Memory::Device);
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, protocol::Memory::Pinned);
}
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
    return record_error(cudaErrorInvalidValue,
                        "its flags must be cudaMemAttachGlobal or cudaMemAttachHost");
  return allocate(pointer, bytes, protocol::Memory::Managed);
}
cudaError_t cudaFree(void* pointer) { return release_now(pointer, protocol::Memory::Device); }
cudaError_t cudaFreeHost(void* pointer) { return release_now(pointer, protocol::Memory::Pinned); }

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  constexpr size_t kRowAlignment = 512;
  if (!pitch || width > INT32_MAX) return record_error(cudaErrorInvalidValue);
  *pitch = (width + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
  size_t bytes = 0;
  return allocate(pointer, __builtin_mul_overflow(*pitch, height, &bytes) ? SIZE_MAX : bytes,
                  protocol::Memory::Device, width, *pitch);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* box, cudaExtent extent) {
  if (!box) return record_error(cudaErrorInvalidValue);
  *box = {nullptr, 0, extent.width, extent.height};
  size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) rows = SIZE_MAX;
  return cudaMallocPitch(&box->ptr, &box->pitch, extent.width, rows);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  if (!attributes) return record_error(cudaErrorInvalidValue);
  *attributes = {};
  const cudaError_t error = forward_into(&attributes->type, {Verb::Classify, {word(pointer)}});
  if (attributes->type != cudaMemoryTypeUnregistered)
    attributes->devicePointer = device_address_of(pointer);
  if (attributes->type != cudaMemoryTypeDevice)
    attributes->hostPointer = const_cast<void*>(pointer);
  return error;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const Answer answer = ask({Verb::FreeMemory});
  if (free) *free = answer.values[0];
  if (total) *total = answer.values[1];
  return record_error(answer.error);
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

/// Host and kernels may use managed memory at the same time here, so attaching restricts nothing.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* pointer, size_t /*bytes*/,
                                     unsigned /*flags*/) {
  return check_managed(pointer);
}

// Memory advice affects only speed, and the timing model ignores it.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation to,
                                 unsigned /*flags*/, cudaStream_t stream) {
  return prefetch(pointer, bytes, to.type == cudaMemLocationTypeDevice, stream);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t /*bytes*/, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*where*/) {
  return check_managed(pointer);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int to, cudaStream_t stream) {
  return prefetch(pointer, bytes, to != cudaCpuDeviceId, stream);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t /*bytes*/, cudaMemoryAdvise /*advice*/,
                          int /*where*/) {
  return check_managed(pointer);
}
#endif
