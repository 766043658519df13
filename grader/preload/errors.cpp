#include <algorithm>
#include <array>
#include <utility>

#include "cuda_api.hpp"

namespace {

thread_local cudaError_t last_error = cudaSuccess;

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* meaning;
};

/// Programs and their tests compare these strings, so they are CUDA's.
const ErrorText& text_of(cudaError_t error) {
#define WARPMARK_ERROR(name, meaning) \
  ErrorText { name, #name, meaning }
  static constexpr std::array kTexts{
      WARPMARK_ERROR(cudaSuccess, "no error"),
      WARPMARK_ERROR(cudaErrorInvalidValue, "invalid argument"),
      WARPMARK_ERROR(cudaErrorMemoryAllocation, "out of memory"),
      WARPMARK_ERROR(cudaErrorInitializationError, "initialization error"),
      WARPMARK_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
      WARPMARK_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
      WARPMARK_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
      WARPMARK_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
      WARPMARK_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
      WARPMARK_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
      WARPMARK_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
      WARPMARK_ERROR(cudaErrorNotReady, "device not ready"),
      WARPMARK_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
      WARPMARK_ERROR(cudaErrorAssert, "device-side assert triggered"),
      WARPMARK_ERROR(cudaErrorHostMemoryAlreadyRegistered,
                     "part or all of the requested memory range is already mapped"),
      WARPMARK_ERROR(cudaErrorHostMemoryNotRegistered,
                     "pointer does not correspond to a registered memory region"),
      WARPMARK_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
      WARPMARK_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
      WARPMARK_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
      WARPMARK_ERROR(cudaErrorIllegalState,
                     "the operation cannot be performed in the present state"),
      WARPMARK_ERROR(cudaErrorStreamCaptureUnsupported,
                     "operation not permitted when stream is capturing"),
      WARPMARK_ERROR(cudaErrorUnknown, "unknown error"),
  };
#undef WARPMARK_ERROR
  return *std::ranges::find(kTexts.begin(), kTexts.end() - 1, error, &ErrorText::error);
}

}  // namespace

cudaError_t warpmark::preload::remember(int error) {
  if (CUDART_VERSION >= 13000 && error == cudaErrorInvalidConfiguration)
    error = cudaErrorInvalidValue;
  if (error != cudaSuccess && error != cudaErrorNotReady)
    last_error = static_cast<cudaError_t>(error);
  return static_cast<cudaError_t>(error);
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).meaning; }
