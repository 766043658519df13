#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "cuda_api.hpp"

using namespace warpmark;
using namespace warpmark::preload;
using wire::Verb;

/// A captured graph is its calls in the order they were made, which respects every dependency.
struct CUgraph_st {
  struct Node {
    Message message;
    std::string payload;
    wire::Stack stack;
  };
  std::vector<Node> nodes;
};

struct CUgraphExec_st : CUgraph_st {};

namespace {

struct Capture {
  std::unique_ptr<CUgraph_st> graph;
  std::set<uint64_t> streams;
  std::set<uint64_t> events;
};

std::mutex lock;
/// By the stream on which each began. Never destroyed, as static destructors may still call CUDA.
auto& captures = *new std::map<uint64_t, Capture>;

/// Which argument names the stream, for the verbs that put something into one.
std::optional<size_t> stream_argument(Verb verb) {
  switch (verb) {
    case Verb::StreamWaitsFor: return 0;
    case Verb::RecordEvent: return 1;
    case Verb::Fill:
    case Verb::Prefetch: return 3;
    case Verb::Copy: return 4;
    case Verb::Launch: return 8;
    default: return std::nullopt;
  }
}

}  // namespace

bool preload::is_capturing(cudaStream_t stream) {
  const std::lock_guard guard(lock);
  return std::ranges::any_of(
      captures, [&](const auto& entry) { return entry.second.streams.contains(word(stream)); });
}

bool preload::capture(const Message& message) {
  const auto argument = stream_argument(message.verb);
  if (!argument) return false;
  const uint64_t stream = message.arguments.at(*argument);
  const std::lock_guard guard(lock);
  for (auto& [origin, state] : captures) {
    // A stream joins a capture by waiting for one of its events.
    if (message.verb == Verb::StreamWaitsFor && state.events.contains(message.arguments[1]))
      state.streams.insert(stream);
    if (!state.streams.contains(stream)) continue;
    if (message.verb == Verb::RecordEvent) {
      state.events.insert(message.arguments[0]);
    } else if (message.verb != Verb::StreamWaitsFor) {
      state.graph->nodes.push_back({message, std::string(message.payload),
                                    message.stack ? *message.stack : capture_stack()});
    }
    return true;
  }
  return false;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  if (!stream) return remember(cudaErrorStreamCaptureUnsupported);
  if (is_capturing(stream)) return remember(cudaErrorIllegalState);
  const std::lock_guard guard(lock);
  captures[word(stream)] = {std::make_unique<CUgraph_st>(), {word(stream)}};
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const std::lock_guard guard(lock);
  auto ended = captures.extract(word(stream));
  if (!ended) return remember(cudaErrorIllegalState);
  *graph = ended.mapped().graph.release();
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  *status = is_capturing(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  if (!executable || !graph) return remember(cudaErrorInvalidValue);
  *executable = new CUgraphExec_st{*graph};
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  if (!executable) return remember(cudaErrorInvalidValue);
  for (const CUgraph_st::Node& node : executable->nodes) {
    Message message{node.message.verb, node.message.arguments, node.payload, &node.stack};
    message.arguments.at(*stream_argument(message.verb)) = word(stream);
    if (const cudaError_t error = forward(message); error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  delete executable;
  return cudaSuccess;
}
