#include <dlfcn.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "cuda_api.hpp"

namespace {

thread_local cudaError_t last_error = cudaSuccess;

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* meaning;
};

/// The strings match CUDA's exactly, since programs and their tests compare them.
const ErrorText& text_of(cudaError_t error) {
#define WARPMARK_ERROR(name, meaning) \
  ErrorText { name, #name, meaning }
  static constexpr std::array kTexts{
      WARPMARK_ERROR(cudaSuccess, "no error"),
      WARPMARK_ERROR(cudaErrorInvalidValue, "invalid argument"),
      WARPMARK_ERROR(cudaErrorMemoryAllocation, "out of memory"),
      WARPMARK_ERROR(cudaErrorInitializationError, "initialization error"),
      WARPMARK_ERROR(cudaErrorCudartUnloading, "driver shutting down"),
      WARPMARK_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
      WARPMARK_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
      WARPMARK_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
      WARPMARK_ERROR(cudaErrorInvalidHostPointer, "invalid host pointer"),
      WARPMARK_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
      WARPMARK_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
      WARPMARK_ERROR(cudaErrorInsufficientDriver,
                     "CUDA driver version is insufficient for CUDA runtime version"),
      WARPMARK_ERROR(cudaErrorDevicesUnavailable,
                     "CUDA-capable device(s) is/are busy or unavailable"),
      WARPMARK_ERROR(cudaErrorMissingConfiguration, "__global__ function call is not configured"),
      WARPMARK_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
      WARPMARK_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
      WARPMARK_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
      WARPMARK_ERROR(cudaErrorInvalidKernelImage, "device kernel image is invalid"),
      WARPMARK_ERROR(cudaErrorDeviceUninitialized, "invalid device context"),
      WARPMARK_ERROR(cudaErrorNoKernelImageForDevice,
                     "no kernel image is available for execution on the device"),
      WARPMARK_ERROR(cudaErrorECCUncorrectable, "uncorrectable ECC error encountered"),
      WARPMARK_ERROR(cudaErrorUnsupportedLimit, "limit is not supported on this architecture"),
      WARPMARK_ERROR(cudaErrorPeerAccessUnsupported,
                     "peer access is not supported between these two devices"),
      WARPMARK_ERROR(cudaErrorInvalidPtx, "a PTX JIT compilation failed"),
      WARPMARK_ERROR(cudaErrorUnsupportedPtxVersion,
                     "the provided PTX was compiled with an unsupported toolchain."),
      WARPMARK_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
      WARPMARK_ERROR(cudaErrorIllegalState,
                     "the operation cannot be performed in the present state"),
      WARPMARK_ERROR(cudaErrorSymbolNotFound, "named symbol not found"),
      WARPMARK_ERROR(cudaErrorNotReady, "device not ready"),
      WARPMARK_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
      WARPMARK_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
      WARPMARK_ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
      WARPMARK_ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"),
      WARPMARK_ERROR(cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"),
      WARPMARK_ERROR(cudaErrorSetOnActiveProcess,
                     "cannot set while device is active in this process"),
      WARPMARK_ERROR(cudaErrorContextIsDestroyed, "context is destroyed"),
      WARPMARK_ERROR(cudaErrorAssert, "device-side assert triggered"),
      WARPMARK_ERROR(cudaErrorHostMemoryAlreadyRegistered,
                     "part or all of the requested memory range is already mapped"),
      WARPMARK_ERROR(cudaErrorHostMemoryNotRegistered,
                     "pointer does not correspond to a registered memory region"),
      WARPMARK_ERROR(cudaErrorHardwareStackError, "hardware stack error"),
      WARPMARK_ERROR(cudaErrorIllegalInstruction, "an illegal instruction was encountered"),
      WARPMARK_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
      WARPMARK_ERROR(cudaErrorInvalidAddressSpace,
                     "operation not supported on global/shared address space"),
      WARPMARK_ERROR(cudaErrorInvalidPc, "invalid program counter"),
      WARPMARK_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
      WARPMARK_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
      WARPMARK_ERROR(cudaErrorNotPermitted, "operation not permitted"),
      WARPMARK_ERROR(cudaErrorNotSupported, "operation not supported"),
      WARPMARK_ERROR(cudaErrorStreamCaptureUnsupported,
                     "operation not permitted when stream is capturing"),
      WARPMARK_ERROR(cudaErrorStreamCaptureInvalidated,
                     "operation failed due to a previous error during capture"),
      WARPMARK_ERROR(cudaErrorStreamCaptureMerge,
                     "operation would result in a merge of separate capture sequences"),
      WARPMARK_ERROR(cudaErrorStreamCaptureUnmatched,
                     "capture was not ended in the same stream as it began"),
      WARPMARK_ERROR(cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"),
      WARPMARK_ERROR(cudaErrorStreamCaptureIsolation,
                     "dependency created on uncaptured work in another stream"),
      WARPMARK_ERROR(
          cudaErrorStreamCaptureImplicit,
          "operation would make the legacy stream depend on a capturing blocking stream"),
      WARPMARK_ERROR(cudaErrorCapturedEvent,
                     "operation not permitted on an event last recorded in a capturing stream"),
      WARPMARK_ERROR(cudaErrorStreamCaptureWrongThread,
                     "attempt to terminate a thread-local capture sequence from another thread"),
      WARPMARK_ERROR(cudaErrorTimeout, "wait operation timed out"),
      WARPMARK_ERROR(cudaErrorGraphExecUpdateFailure,
                     "the graph update was not performed because it included changes which "
                     "violated constraints specific to instantiated graph update"),
      WARPMARK_ERROR(cudaErrorInvalidClusterSize,
                     "a kernel launch error has occurred due to cluster misconfiguration"),
      WARPMARK_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
      WARPMARK_ERROR(cudaErrorInvalidFilterSetting,
                     "linear filtering not supported for non-float type"),
      WARPMARK_ERROR(cudaErrorInvalidNormSetting,
                     "read as normalized float not supported for data type"),
      WARPMARK_ERROR(cudaErrorUnknown, "unknown error"),
      ErrorText{cudaErrorUnknown, "unrecognized error code", "unrecognized error code"},
  };
#undef WARPMARK_ERROR
  return *std::ranges::find(kTexts.begin(), kTexts.end() - 1, error, &ErrorText::error);
}

}  // namespace

std::string warpmark::preload::called_function() {
  std::string name = "A CUDA call";
  const auto visit = [](_Unwind_Context* frame, void* outermost) {
    const uint64_t address = _Unwind_GetIP(frame) - 1;
    if (warpmark::preload::is_in_program(address)) return _URC_END_OF_STACK;
    Dl_info symbol{};
    if (dladdr(std::bit_cast<void*>(address), &symbol) != 0 && symbol.dli_sname &&
        std::string_view(symbol.dli_sname).starts_with("cu"))
      *static_cast<std::string*>(outermost) = symbol.dli_sname;
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(visit, &name);
  return name;
}

cudaError_t warpmark::preload::record_error(int error, const std::string& reason, bool is_overrun) {
  if (CUDART_VERSION >= 13000 && error == cudaErrorInvalidConfiguration)
    error = cudaErrorInvalidValue;
  if (error == cudaSuccess || error == cudaErrorNotReady) return static_cast<cudaError_t>(error);
  last_error = static_cast<cudaError_t>(error);
  const ErrorText& text = text_of(last_error);
  ask({protocol::Verb::Failed,
       {static_cast<uint64_t>(error), is_overrun},
       called_function() + '\0' + text.name + '\0' + (reason.empty() ? text.meaning : reason)});
  return last_error;
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).meaning; }
