#include "cuda_api.hpp"

using namespace warpmark::preload;
using warpmark::wire::Verb;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return forward_into(stream, {Verb::CreateStream, {flags & cudaStreamNonBlocking}});
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return forward({Verb::DestroyStream, {word(stream)}});
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return forward({Verb::WaitForStream, {word(stream), 0}});
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return forward({Verb::WaitForStream, {word(stream), 1}});
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return forward({Verb::StreamWaitsFor, {word(stream), word(event)}});
}

/// There is no second thread to call it later, so the host waits for the stream here.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  if (is_capturing(stream)) ask({Verb::Refuse, {}, "host functions in graphs"});
  const cudaError_t error = cudaStreamSynchronize(stream);
  if (error == cudaSuccess) function(data);
  return error;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return forward_into(event, {Verb::CreateEvent, {(flags & cudaEventDisableTiming) == 0}});
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return forward({Verb::DestroyEvent, {word(event)}});
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return forward({Verb::RecordEvent, {word(event), word(stream)}});
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return cudaEventRecord(event, stream);
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return forward({Verb::WaitForEvent, {word(event), 0}});
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return forward({Verb::WaitForEvent, {word(event), 1}});
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t first, cudaEvent_t second) {
  if (!milliseconds) return remember(cudaErrorInvalidValue);
  int64_t nanoseconds = 0;
  const cudaError_t error =
      forward_into(&nanoseconds, {Verb::ReadEvents, {word(first), word(second)}});
  if (error == cudaSuccess)
    *milliseconds = static_cast<float>(static_cast<double>(nanoseconds) * 1e-6);
  return error;
}
