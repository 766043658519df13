#pragma once

#include <cuda_runtime_api.h>

#include <bit>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "client.hpp"

/// What the files that implement CUDA's runtime API share.
namespace warpmark::preload {

/// Keeps an error for cudaGetLastError, tells the virtual GPU of it, and returns it. A reason is
/// needed only where the stand-in itself refuses the call.
cudaError_t remember(int error, const std::string& reason = "", bool is_overrun = false);

inline cudaError_t forward(const Message& message) { return remember(ask(message).error); }

/// Stores a call's result where the caller wants it.
template <class Result>
cudaError_t give(Result* place, std::type_identity_t<Result> value) {
  if (!place) return remember(cudaErrorInvalidValue, "the pointer for its result is null");
  *place = std::move(value);
  return cudaSuccess;
}

/// For tables that outlive main, since static destructors may still call CUDA.
template <class T>
T& lasting() {
  static T* const instance = new T;
  return *instance;
}

/// Set during the calls of code that was built with --default-stream per-thread.
extern thread_local bool default_stream_is_own;
/// The virtual GPU's number for the stream, which for a default stream depends on the thread.
uint64_t number_of(cudaStream_t stream);

/// What cudaDeviceReset takes away on this side.
void forget_streams();
void forget_registered_memory();
void forget_pool_memory();

/// Forwards the call and hands its first value to the caller.
template <class Result>
cudaError_t forward_into(Result* result, const Message& message) {
  if (!result) return give(result, {});
  const Answer answer = ask(message);
  if (answer.error != cudaSuccess) return remember(answer.error);
  if constexpr (std::is_pointer_v<Result>) {
    *result = std::bit_cast<Result>(answer.values[0]);
  } else {
    *result = static_cast<Result>(answer.values[0]);
  }
  return cudaSuccess;
}

const protocol::DeviceFacts& device_facts();
cudaError_t check_device(int device);

/// Makes pinned or managed memory visible here, at the address that kernels use.
void map_shared(uint64_t address, uint64_t bytes);
/// Sends a request to free memory, and unmaps it here if it was mapped.
cudaError_t release(void* pointer, const Message& request);

struct DeviceSymbol {
  uint64_t address = 0;
  uint64_t bytes = 0;
};
std::optional<DeviceSymbol> find_symbol(const void* host_variable);

/// Calls `use` with the address of bytes within a device variable.
template <class Use>
cudaError_t with_symbol(const void* variable, size_t offset, size_t bytes, Use use) {
  const auto symbol = find_symbol(variable);
  if (!symbol)
    return remember(cudaErrorInvalidSymbol,
                    "it needs a __device__ or __constant__ variable itself, not its address or its "
                    "name in quotes");
  if (offset > symbol->bytes || bytes > symbol->bytes - offset)
    return remember(cudaErrorInvalidValue,
                    "it reaches to byte " + std::to_string(offset + bytes) + " of a variable of " +
                        std::to_string(symbol->bytes) + " bytes",
                    true);
  return use(DeviceSymbol{symbol->address + offset, symbol->bytes});
}

struct DeviceKernel : protocol::KernelFacts {
  uint64_t number = 0;
  const char* name = nullptr;
  std::vector<protocol::Parameter> parameters;
  /// What cudaFuncSetAttribute changes.
  uint64_t most_dynamic_shared_bytes = 0;
  int carveout = cudaSharedmemCarveoutDefault;
};
/// Null for a function that is no kernel.
DeviceKernel* find_kernel(const void* host_function);

}  // namespace warpmark::preload
