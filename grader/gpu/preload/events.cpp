#include "capture.hpp"

using namespace warpmark::preload;
using warpmark::protocol::Verb;

namespace {

cudaError_t wait_for(cudaEvent_t event, bool only_ask) {
  const cudaError_t error = forbid_if_captured(event);
  return error == cudaSuccess ? forward({Verb::WaitForEvent, {word(event), only_ask}}) : error;
}

}  // namespace

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  constexpr unsigned kUntimedFlags =
      cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
  if ((flags & ~((flags & cudaEventDisableTiming) != 0 ? kUntimedFlags : cudaEventBlockingSync)) !=
      0)
    return record_error(cudaErrorInvalidValue,
                        "its flags are unknown, or need cudaEventDisableTiming");
  return forward_into(event, {Verb::CreateEvent, {(flags & cudaEventDisableTiming) == 0}});
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  forget_event(event);
  return forward({Verb::DestroyEvent, {word(event)}});
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, 0);
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return submit({cudaGraphNodeTypeEventRecord, {word(event), 0, flags}}, stream);
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_for(event, false); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_for(event, true); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t first, cudaEvent_t second) {
  if (!milliseconds) return record_error(cudaErrorInvalidValue);
  int64_t nanoseconds = 0;
  const cudaError_t error =
      forward_into(&nanoseconds, {Verb::ReadEvents, {word(first), word(second)}});
  if (error == cudaSuccess)
    *milliseconds = static_cast<float>(static_cast<double>(nanoseconds) * 1e-6);
  return error;
}
