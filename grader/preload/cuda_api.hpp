#pragma once

#include <cuda_runtime_api.h>

#include <bit>
#include <optional>
#include <vector>

#include "client.hpp"

/// What the files that implement CUDA's runtime API share.
namespace warpmark::preload {

/// Keeps an error for cudaGetLastError, and returns it.
cudaError_t remember(int error);

/// Takes the call into a graph, if its stream is being captured.
bool capture(const Message& message);
bool is_capturing(cudaStream_t stream);

inline cudaError_t forward(const Message& message) {
  return capture(message) ? cudaSuccess : remember(ask(message).error);
}

/// Forwards the call and hands its first value to the caller.
template <class Result>
cudaError_t forward_into(Result* result, const Message& message) {
  if (!result) return remember(cudaErrorInvalidValue);
  const Answer answer = ask(message);
  if (answer.error != cudaSuccess) return remember(answer.error);
  if constexpr (std::is_pointer_v<Result>) {
    *result = std::bit_cast<Result>(answer.values[0]);
  } else {
    *result = static_cast<Result>(answer.values[0]);
  }
  return cudaSuccess;
}

const wire::DeviceFacts& device_facts();

/// Makes pinned or managed memory visible here, at the address that kernels use.
void map_shared(uint64_t address, uint64_t bytes);

struct DeviceSymbol {
  uint64_t address = 0;
  uint64_t bytes = 0;
};
std::optional<DeviceSymbol> find_symbol(const void* host_variable);

struct DeviceKernel {
  uint64_t number = 0;
  uint64_t parameter_bytes = 0;
  uint64_t max_threads = 0;
  uint64_t shared_bytes = 0;
  std::vector<wire::Parameter> parameters;
};
/// Null for a function that is no kernel.
const DeviceKernel* find_kernel(const void* host_function);

}  // namespace warpmark::preload
