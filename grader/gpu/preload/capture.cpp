#include "capture.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "graph.hpp"

using namespace warpmark;
using namespace warpmark::preload;

namespace {

using Nodes = std::vector<cudaGraphNode_t>;

struct Capture {
  unsigned long long id = 0;
  uint64_t origin = 0;
  cudaGraph_t graph = nullptr;
  bool owns_graph = false;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  /// These hold the dependencies of the next node in each stream, and of any wait for each event.
  std::map<uint64_t, Nodes> streams;
  std::map<uint64_t, Nodes> events;
  std::thread::id thread = std::this_thread::get_id();
  bool invalidated = false;
};

struct Captures {
  std::mutex lock;
  std::list<Capture> open;
  unsigned long long last_id = 0;
  /// These events were last recorded outside any capture.
  std::set<uint64_t> plain_events;

  Capture* of(uint64_t stream) {
    const auto found = std::ranges::find_if(
        open, [&](const Capture& one) { return one.streams.contains(stream); });
    return found == open.end() ? nullptr : &*found;
  }

  template <class Test>
  cudaError_t invalidate(cudaError_t error, Test is_disturbed) {
    cudaError_t result = cudaSuccess;
    for (Capture& one : open) {
      if (!is_disturbed(one)) continue;
      one.invalidated = true;
      result = error;
    }
    return result;
  }

  /// Fails if the legacy stream would have to wait for work that is only being captured.
  cudaError_t check_implicit_wait(uint64_t stream) {
    return invalidate(cudaErrorStreamCaptureImplicit, [&](const Capture& one) {
      return stream == 0 && std::ranges::any_of(one.streams, [](const auto& entry) {
               return is_blocking(entry.first);
             });
    });
  }
};

Captures& captures() { return never_destroyed<Captures>(); }

thread_local cudaStreamCaptureMode own_mode = cudaStreamCaptureModeGlobal;

void merge(Nodes& nodes, std::span<const cudaGraphNode_t> more) {
  for (cudaGraphNode_t node : more) {
    if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
  }
}

bool is_joined(const Capture& capture) {
  std::set<cudaGraphNode_t> awaited(capture.streams.at(capture.origin).begin(),
                                    capture.streams.at(capture.origin).end());
  for (const auto& node : capture.graph->nodes)
    awaited.insert(node->dependencies.begin(), node->dependencies.end());
  return std::ranges::all_of(capture.streams, [&](const auto& entry) {
    return std::ranges::all_of(entry.second,
                               [&](cudaGraphNode_t node) { return awaited.contains(node); });
  });
}

cudaError_t begin(cudaStream_t stream, cudaGraph_t graph, const Nodes& dependencies,
                  cudaStreamCaptureMode mode) {
  const uint64_t number = number_of(stream);
  if (number == 0) return record_error(cudaErrorStreamCaptureUnsupported);
  Captures& all = captures();
  const std::lock_guard guard(all.lock);
  if (all.of(number)) return record_error(cudaErrorIllegalState);
  all.open.push_back({++all.last_id,
                      number,
                      graph ? graph : new CUgraph_st,
                      !graph,
                      mode,
                      {{number, dependencies}}});
  return cudaSuccess;
}

}  // namespace

bool preload::is_capturing(uint64_t stream) {
  const std::lock_guard guard(captures().lock);
  return captures().of(stream) != nullptr;
}

std::optional<cudaError_t> preload::capture(const Work& work, uint64_t stream) {
  Captures& all = captures();
  const std::lock_guard guard(all.lock);
  if (const cudaError_t error = all.check_implicit_wait(stream); error != cudaSuccess) return error;
  for (Capture& one : all.open) {
    const auto event = one.events.find(work.arguments[1]);
    if (work.type != cudaGraphNodeTypeWaitEvent || event == one.events.end()) continue;
    // A stream joins a capture by waiting for one of its events.
    merge(one.streams[stream], event->second);
    return cudaSuccess;
  }
  Capture* const own = all.of(stream);
  if (work.type == cudaGraphNodeTypeEventRecord) {
    for (Capture& one : all.open) one.events.erase(work.arguments[0]);
    all.plain_events.erase(work.arguments[0]);
    if (!own) all.plain_events.insert(work.arguments[0]);
  }
  if (!own) return std::nullopt;
  if (own->invalidated) return cudaErrorStreamCaptureInvalidated;
  if (work.type == cudaGraphNodeTypeWaitEvent && work.arguments[2] != cudaEventWaitExternal) {
    own->invalidated = all.plain_events.contains(work.arguments[1]);
    return own->invalidated ? cudaErrorStreamCaptureIsolation : cudaSuccess;
  }
  Nodes& last = own->streams[stream];
  if (work.type == cudaGraphNodeTypeEventRecord && work.arguments[2] != cudaEventRecordExternal) {
    own->events[work.arguments[0]] = last;
  } else {
    last = {own->graph->add(work, last)};
  }
  return cudaSuccess;
}

cudaError_t preload::forbid_in_capture(uint64_t stream) {
  const std::lock_guard guard(captures().lock);
  if (stream == 0) return record_error(captures().check_implicit_wait(stream));
  return record_error(
      captures().invalidate(cudaErrorStreamCaptureUnsupported,
                            [&](const Capture& one) { return one.streams.contains(stream); }));
}

cudaError_t preload::forbid_if_captured(cudaEvent_t event) {
  const std::lock_guard guard(captures().lock);
  return record_error(captures().invalidate(cudaErrorCapturedEvent, [&](const Capture& one) {
    return one.events.contains(word(event));
  }));
}

void preload::forget_event(cudaEvent_t event) {
  const std::lock_guard guard(captures().lock);
  captures().plain_events.erase(word(event));
}

cudaError_t preload::forbid_in_any_capture() {
  const std::lock_guard guard(captures().lock);
  return record_error(captures().invalidate(cudaErrorStreamCaptureUnsupported,
                                            [](const Capture& /*one*/) { return true; }));
}

cudaError_t preload::forbid_in_strict_capture() {
  const std::lock_guard guard(captures().lock);
  return record_error(
      captures().invalidate(cudaErrorStreamCaptureUnsupported, [](const Capture& one) {
        if (own_mode == cudaStreamCaptureModeRelaxed || one.mode == cudaStreamCaptureModeRelaxed)
          return false;
        return one.thread == std::this_thread::get_id() ||
               (own_mode == cudaStreamCaptureModeGlobal && one.mode == cudaStreamCaptureModeGlobal);
      }));
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  if (!mode) return record_error(cudaErrorInvalidValue);
  std::swap(*mode, own_mode);
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return begin(stream, nullptr, {}, mode);
}

#if CUDART_VERSION >= 12030
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* /*data*/, size_t count,
                                          cudaStreamCaptureMode mode) {
  if (!graph || (count > 0 && !dependencies)) return record_error(cudaErrorInvalidValue);
  return begin(stream, graph, {dependencies, dependencies + count}, mode);
}
#endif

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const uint64_t number = number_of(stream);
  Captures& all = captures();
  std::unique_lock guard(all.lock);
  if (graph) *graph = nullptr;
  const Capture* const own = all.of(number);
  if (!own) return record_error(cudaErrorIllegalState);
  if (own->origin != number) return record_error(cudaErrorStreamCaptureUnmatched);
  const Capture ended = *own;
  all.open.remove_if([&](const Capture& one) { return one.id == ended.id; });
  guard.unlock();
  cudaError_t error = is_joined(ended) ? cudaSuccess : cudaErrorStreamCaptureUnjoined;
  if (ended.invalidated) error = cudaErrorStreamCaptureInvalidated;
  if (error == cudaSuccess && graph) {
    *graph = ended.graph;
  } else if (ended.owns_graph) {
    delete ended.graph;
  }
  return record_error(error);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData** data,
#endif
                                     size_t* count) {
  const uint64_t number = number_of(stream);
  const std::lock_guard guard(captures().lock);
  const Capture* const own = captures().of(number);
  if (!own) return give(status, cudaStreamCaptureStatusNone);
  if (id) *id = own->id;
  if (graph) *graph = own->graph;
  if (dependencies) *dependencies = own->streams.at(number).data();
#if CUDART_VERSION >= 13000
  if (data) *data = nullptr;
#endif
  if (count) *count = own->streams.at(number).size();
  return give(status, own->invalidated ? cudaStreamCaptureStatusInvalidated
                                       : cudaStreamCaptureStatusActive);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                WARPMARK_EDGE_DATA(const) size_t count,
                                                unsigned flags) {
  const uint64_t number = number_of(stream);
  const std::lock_guard guard(captures().lock);
  Capture* const own = captures().of(number);
  if (!own) return record_error(cudaErrorIllegalState);
  Nodes last = flags == cudaStreamSetCaptureDependencies ? Nodes{} : own->streams[number];
  merge(last, {dependencies, count});
  own->streams[number] = last;
  return cudaSuccess;
}
