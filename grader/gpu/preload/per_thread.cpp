#include <utility>

#include "cuda_api.hpp"

// Code built with --default-stream per-thread calls these names instead of the plain ones.
namespace {

template <auto kPlain>
struct PerThread;

template <class... Arguments, cudaError_t (*kPlain)(Arguments...)>
struct PerThread<kPlain> {
  static cudaError_t call(Arguments... arguments) {
    const bool before = std::exchange(warpmark::preload::default_stream_is_own, true);
    const cudaError_t error = kPlain(arguments...);
    warpmark::preload::default_stream_is_own = before;
    return error;
  }
};

}  // namespace

// An ifunc binds each name to the template, whatever this toolkit's parameters are. The second
// macro lets the toolkit's own renaming, such as to _v2, expand first.
#define WARPMARK_BIND(name, plain)                                                      \
  extern "C" {                                                                          \
  __attribute__((visibility("hidden"))) decltype(plain)* resolve_##name() {             \
    return PerThread<plain>::call;                                                      \
  }                                                                                     \
  decltype(plain) bound_##name __asm__(#name) __attribute__((ifunc("resolve_" #name))); \
  }
#define WARPMARK_SUFFIXED(plain, suffix) WARPMARK_BIND(plain##suffix, plain)
#define WARPMARK_BLOCKING(plain) WARPMARK_SUFFIXED(plain, _ptds)
#define WARPMARK_IN_STREAM(plain) WARPMARK_SUFFIXED(plain, _ptsz)

WARPMARK_BLOCKING(cudaMemcpy)
WARPMARK_BLOCKING(cudaMemcpyToSymbol)
WARPMARK_BLOCKING(cudaMemcpyFromSymbol)
WARPMARK_BLOCKING(cudaMemcpy2D)
WARPMARK_BLOCKING(cudaMemcpy2DFromArray)
WARPMARK_BLOCKING(cudaMemcpy2DToArray)
WARPMARK_BLOCKING(cudaMemcpy3D)
WARPMARK_BLOCKING(cudaMemset)
WARPMARK_BLOCKING(cudaMemset2D)
WARPMARK_BLOCKING(cudaMemset3D)

WARPMARK_IN_STREAM(cudaEventRecord)
WARPMARK_IN_STREAM(cudaEventRecordWithFlags)
WARPMARK_IN_STREAM(cudaFreeAsync)
WARPMARK_IN_STREAM(cudaGraphInstantiateWithParams)
WARPMARK_IN_STREAM(cudaGraphLaunch)
WARPMARK_IN_STREAM(cudaGraphUpload)
WARPMARK_IN_STREAM(cudaLaunchCooperativeKernel)
WARPMARK_IN_STREAM(cudaLaunchHostFunc)
WARPMARK_IN_STREAM(cudaLaunchKernel)
WARPMARK_IN_STREAM(cudaLaunchKernelExC)
WARPMARK_IN_STREAM(cudaMallocAsync)
WARPMARK_IN_STREAM(cudaMallocFromPoolAsync)
WARPMARK_IN_STREAM(cudaMemPrefetchAsync)
WARPMARK_IN_STREAM(cudaMemcpy2DAsync)
WARPMARK_IN_STREAM(cudaMemcpy2DFromArrayAsync)
WARPMARK_IN_STREAM(cudaMemcpy2DToArrayAsync)
WARPMARK_IN_STREAM(cudaMemcpy3DAsync)
WARPMARK_IN_STREAM(cudaMemcpyAsync)
WARPMARK_IN_STREAM(cudaMemcpyFromSymbolAsync)
WARPMARK_IN_STREAM(cudaMemcpyToSymbolAsync)
WARPMARK_IN_STREAM(cudaMemset2DAsync)
WARPMARK_IN_STREAM(cudaMemset3DAsync)
WARPMARK_IN_STREAM(cudaMemsetAsync)
WARPMARK_IN_STREAM(cudaStreamAddCallback)
WARPMARK_IN_STREAM(cudaStreamAttachMemAsync)
WARPMARK_IN_STREAM(cudaStreamBeginCapture)
WARPMARK_IN_STREAM(cudaStreamCopyAttributes)
WARPMARK_IN_STREAM(cudaStreamEndCapture)
WARPMARK_IN_STREAM(cudaStreamGetAttribute)
WARPMARK_IN_STREAM(cudaStreamGetCaptureInfo)
WARPMARK_IN_STREAM(cudaStreamGetFlags)
WARPMARK_IN_STREAM(cudaStreamGetId)
WARPMARK_IN_STREAM(cudaStreamGetPriority)
WARPMARK_IN_STREAM(cudaStreamIsCapturing)
WARPMARK_IN_STREAM(cudaStreamQuery)
WARPMARK_IN_STREAM(cudaStreamSetAttribute)
WARPMARK_IN_STREAM(cudaStreamSynchronize)
WARPMARK_IN_STREAM(cudaStreamUpdateCaptureDependencies)
WARPMARK_IN_STREAM(cudaStreamWaitEvent)
WARPMARK_BIND(__cudaLaunchKernel_ptsz, cudaLaunchKernel)
#if CUDART_VERSION >= 12030
WARPMARK_IN_STREAM(cudaStreamBeginCaptureToGraph)
#endif
