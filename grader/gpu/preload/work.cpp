#include "work.hpp"

#include "capture.hpp"
#include "graph.hpp"
#include "guards.hpp"
#include "host_blocks.hpp"
#include "pools.hpp"
#include "registered.hpp"

namespace warpmark::preload {
namespace {

using protocol::Verb;

thread_local Work* described = nullptr;

/// Earlier work is already computed, so the function can run at once, at its stream's time.
cudaError_t call_host(const Work& work, uint64_t stream, bool in_graph) {
  const auto error = static_cast<cudaError_t>(
      ask({Verb::BeginHostFunction, {stream}, {}, &work.stack, in_graph}).error);
  if (error == cudaErrorInvalidResourceHandle) return error;
  is_in_host_function = true;
  if (work.callback) {
    work.callback(error);
  } else if (error == cudaSuccess) {
    work.host.fn(work.host.userData);
  }
  is_in_host_function = false;
  ask({Verb::EndHostFunction, {stream}});
  return cudaSuccess;
}

cudaError_t run_bodies(const Work& work, uint64_t stream) {
  if (!work.condition) return run_nodes(*work.bodies.front(), stream);
  cudaError_t error = cudaSuccess;
  if (work.choice == Work::While) {
    while (error == cudaSuccess && *work.condition != 0)
      error = run_nodes(*work.bodies.front(), stream);
    return error;
  }
  const size_t branch =
      work.choice == Work::Switch ? *work.condition : (*work.condition != 0 ? 0 : 1);
  return branch < work.bodies.size() ? run_nodes(*work.bodies[branch], stream) : error;
}

}  // namespace

cudaError_t perform(const Work& work, uint64_t stream, bool in_graph) {
  const auto send = [&](Verb verb, size_t stream_argument) {
    Message message{verb, work.arguments, work.payload, &work.stack, in_graph};
    message.arguments.at(stream_argument) = stream;
    for (size_t side = 0; verb == Verb::Copy && side < 2; ++side) {
      const HostBlock block = host_block_at(work.arguments.at(side));
      message.arguments.at(6 + 2 * side) = block.address;
      message.arguments.at(7 + 2 * side) = block.bytes;
    }
    return static_cast<cudaError_t>(ask_with_registered_memory(message));
  };
  switch (work.type) {
    case cudaGraphNodeTypeKernel: return send(work.kernel ? Verb::Launch : Verb::Library, 8);
    case cudaGraphNodeTypeMemcpy: return send(Verb::Copy, 4);
    case cudaGraphNodeTypeMemset: return send(Verb::Fill, 3);
    case cudaGraphNodeTypeEventRecord: return send(Verb::RecordEvent, 1);
    case cudaGraphNodeTypeWaitEvent: return send(Verb::StreamWaitsFor, 0);
    case cudaGraphNodeTypeHost: return call_host(work, stream, in_graph);
    case cudaGraphNodeTypeMemAlloc: return work.allocation->take();
    case cudaGraphNodeTypeMemFree: return work.allocation->give_back();
    default: return work.bodies.empty() ? cudaSuccess : run_bodies(work, stream);
  }
}

cudaError_t submit(const Work& work, cudaStream_t stream) {
  if (described) {
    *described = work;
    return cudaSuccess;
  }
  const uint64_t number = number_of(stream);
  const std::optional<cudaError_t> captured = capture(work, number);
  return record_error(captured ? *captured : perform(work, number, false));
}

cudaError_t describe(Work& work, const std::function<cudaError_t()>& call) {
  described = &work;
  const cudaError_t error = call();
  described = nullptr;
  return error;
}

}  // namespace warpmark::preload
