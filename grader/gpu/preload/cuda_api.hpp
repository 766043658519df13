#pragma once

#include <cuda_runtime_api.h>

#include <bit>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "client.hpp"

namespace warpmark::preload {

/// Stores an error for cudaGetLastError, reports it to the virtual GPU, and returns it. `reason` is
/// needed only where the stand-in itself refuses the call.
cudaError_t record_error(int error, const std::string& reason = "", bool is_overrun = false);

/// Returns the name of the outermost function of CUDA or its libraries on the stack.
std::string called_function();

inline cudaError_t forward(const Message& message) { return record_error(ask(message).error); }

template <class Result>
cudaError_t give(Result* place, std::type_identity_t<Result> value) {
  if (!place) return record_error(cudaErrorInvalidValue, "the pointer for its result is null");
  *place = std::move(value);
  return cudaSuccess;
}

/// The instance is never destroyed, since static destructors may still call CUDA.
template <class T>
T& never_destroyed() {
  static T* const instance = new T;
  return *instance;
}

/// This is set during calls from code built with --default-stream per-thread.
extern thread_local bool default_stream_is_own;
/// Returns the virtual GPU's stream number, which for a default stream depends on the thread.
uint64_t number_of(cudaStream_t stream);

void forget_streams();
void forget_registered_memory();
void forget_pool_memory();

template <class Result>
cudaError_t forward_into(Result* result, const Message& message) {
  if (!result) return give(result, {});
  const Answer answer = ask(message);
  if (answer.error != cudaSuccess) return record_error(answer.error);
  if constexpr (std::is_pointer_v<Result>) {
    *result = std::bit_cast<Result>(answer.values[0]);
  } else {
    *result = static_cast<Result>(answer.values[0]);
  }
  return cudaSuccess;
}

const protocol::DeviceFacts& device_facts();
cudaError_t check_device(int device);

void map_shared(uint64_t address, uint64_t bytes);
cudaError_t release(void* pointer, const Message& request);

struct DeviceSymbol {
  uint64_t address = 0;
  uint64_t bytes = 0;
};
std::optional<DeviceSymbol> find_symbol(const void* host_variable);

template <class Use>
cudaError_t with_symbol(const void* variable, size_t offset, size_t bytes, Use use) {
  const auto symbol = find_symbol(variable);
  if (!symbol)
    return record_error(
        cudaErrorInvalidSymbol,
        "it needs a __device__ or __constant__ variable itself, not its address or its "
        "name in quotes");
  if (offset > symbol->bytes || bytes > symbol->bytes - offset)
    return record_error(cudaErrorInvalidValue,
                        "it reaches to byte " + std::to_string(offset + bytes) +
                            " of a variable of " + std::to_string(symbol->bytes) + " bytes",
                        true);
  return use(DeviceSymbol{symbol->address + offset, symbol->bytes});
}

struct DeviceKernel : protocol::KernelFacts {
  uint64_t number = 0;
  const char* name = nullptr;
  std::vector<protocol::Parameter> parameters;
  uint64_t most_dynamic_shared_bytes = 0;
  uint64_t largest_cluster = protocol::kPortableCluster;
  int carveout = cudaSharedmemCarveoutDefault;
};
DeviceKernel* find_kernel(const void* host_function);

}  // namespace warpmark::preload
