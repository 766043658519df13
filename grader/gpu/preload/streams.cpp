#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "capture.hpp"
#include "work.hpp"

using namespace warpmark;
using namespace warpmark::preload;
using protocol::Verb;

namespace {

/// Priorities are only stored: work starts in call order here.
constexpr int kGreatestPriority = -5;

struct Stream {
  unsigned flags = 0;
  int priority = 0;
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes;
};

struct Streams {
  std::mutex lock;
  std::map<uint64_t, Stream> by_number{{0, {}}};
  std::atomic<int> resets = 0;
};

template <class Use>
cudaError_t with_stream(cudaStream_t stream, Use use) {
  const uint64_t number = number_of(stream);
  auto& all = never_destroyed<Streams>();
  const std::lock_guard guard(all.lock);
  const auto found = all.by_number.find(number);
  return found == all.by_number.end()
             ? record_error(cudaErrorInvalidResourceHandle,
                            "its stream was never created, or has been destroyed")
             : use(found->second);
}

cudaError_t wait_for(cudaStream_t stream, bool only_ask) {
  const uint64_t number = number_of(stream);
  const cudaError_t error = forbid_in_capture(number);
  return error == cudaSuccess ? forward({Verb::WaitForStream, {number, only_ask}}) : error;
}

}  // namespace

thread_local bool preload::default_stream_is_own = false;

uint64_t preload::number_of(cudaStream_t stream) {
  if (stream == cudaStreamLegacy) return 0;
  if (stream != cudaStreamPerThread && (stream || !default_stream_is_own)) return word(stream);
  thread_local cudaStream_t own = nullptr;
  thread_local int made_after = -1;
  if (const int resets = never_destroyed<Streams>().resets;
      std::exchange(made_after, resets) != resets)
    cudaStreamCreate(&own);
  return word(own);
}

void preload::forget_streams() {
  auto& all = never_destroyed<Streams>();
  const std::lock_guard guard(all.lock);
  all.by_number = {{0, {}}};
  ++all.resets;
}

bool preload::is_blocking(uint64_t stream) {
  auto& all = never_destroyed<Streams>();
  const std::lock_guard guard(all.lock);
  return all.by_number.contains(stream) && all.by_number[stream].flags == cudaStreamDefault;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = kGreatestPriority;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  if (flags > cudaStreamNonBlocking)
    return record_error(cudaErrorInvalidValue, "its flags are not those of a stream");
  const cudaError_t error = forward_into(stream, {Verb::CreateStream, {flags}});
  if (error != cudaSuccess) return error;
  auto& all = never_destroyed<Streams>();
  const std::lock_guard guard(all.lock);
  all.by_number[word(*stream)] = {flags, std::clamp(priority, kGreatestPriority, 0)};
  return cudaSuccess;
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const cudaError_t error = forward({Verb::DestroyStream, {word(stream)}});
  auto& all = never_destroyed<Streams>();
  const std::lock_guard guard(all.lock);
  if (error == cudaSuccess) all.by_number.erase(word(stream));
  return error;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return with_stream(stream, [&](const Stream& own) { return give(flags, own.flags); });
}
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return with_stream(stream, [&](const Stream& own) { return give(priority, own.priority); });
}
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return give(id, number_of(stream));
}

// Stream attributes tune caching and host waiting, which the timing model ignores.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  if (!value) return record_error(cudaErrorInvalidValue);
  return with_stream(stream, [&](Stream& own) { return give(&own.attributes[attribute], *value); });
}
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* value) {
  return with_stream(stream, [&](Stream& own) {
    if (attribute == cudaLaunchAttributePriority) own.attributes[attribute].priority = own.priority;
    return give(value, own.attributes[attribute]);
  });
}
cudaError_t cudaStreamCopyAttributes(cudaStream_t target, cudaStream_t source) {
  Stream copy;
  const cudaError_t error =
      with_stream(source, [&](const Stream& own) { return give(&copy, own); });
  if (error != cudaSuccess) return error;
  return with_stream(target, [&](Stream& own) { return give(&own.attributes, copy.attributes); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return wait_for(stream, false); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return wait_for(stream, true); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return submit({cudaGraphNodeTypeWaitEvent, {0, word(event), flags}}, stream);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  if (!function) return record_error(cudaErrorInvalidValue);
  return submit({.type = cudaGraphNodeTypeHost, .host = {function, data}}, stream);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  if (!callback || flags != 0) return record_error(cudaErrorInvalidValue);
  if (const cudaError_t error = forbid_in_capture(number_of(stream)); error != cudaSuccess)
    return error;
  return submit({.type = cudaGraphNodeTypeHost,
                 .callback = [=](cudaError_t status) { callback(stream, status, data); }},
                stream);
}
