#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cuda_api.hpp"

namespace warpmark::preload {

class GraphAllocation;

/// Describes one stream operation, which is also what one graph node does.
struct Work {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  /// The stream argument is filled in when the request is sent.
  protocol::Arguments arguments{};
  std::string payload;
  /// A call of a library is a kernel node too, but has no kernel.
  const void* kernel = nullptr;
  cudaHostNodeParams host{};
  /// A callback replaces `host`, and receives the stream's error.
  std::function<void(cudaError_t)> callback;
  std::vector<std::shared_ptr<CUgraph_st>> bodies;
  const unsigned* condition = nullptr;
  enum { If, While, Switch } choice = If;
  std::shared_ptr<GraphAllocation> allocation;
  protocol::Stack stack = capture_stack();
};

/// Runs the work, or adds it to a graph if the stream is being captured.
cudaError_t submit(const Work& work, cudaStream_t stream);
cudaError_t perform(const Work& work, uint64_t stream, bool in_graph);
/// Stores the work that `call` submits without running it, so nodes reuse the calls' validation.
cudaError_t describe(Work& work, const std::function<cudaError_t()>& call);

/// A blocking copy passes no stream.
cudaError_t copy_box(uint64_t target, uint64_t source, size_t row_bytes, cudaMemcpyKind kind,
                     std::optional<cudaStream_t> stream, const protocol::Box& box = {});
cudaError_t fill(void* target, unsigned value, unsigned value_bytes, size_t row_bytes,
                 const protocol::Box& box, cudaStream_t stream);

}  // namespace warpmark::preload
