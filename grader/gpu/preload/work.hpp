#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cuda_api.hpp"

namespace warpmark::preload {

class GraphAllocation;

/// What one call puts into a stream, and so also what one node of a graph does.
struct Work {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  /// Of the request, for the types that make one. The stream is filled in when it is sent.
  protocol::Arguments arguments{};
  std::string payload;
  /// The kernel, as the program names it.
  const void* kernel = nullptr;
  cudaHostNodeParams host{};
  /// In place of a host function, one that is told of the stream's error.
  std::function<void(cudaError_t)> callback;
  /// The child graph, or the branches of a conditional node.
  std::vector<std::shared_ptr<CUgraph_st>> bodies;
  const unsigned* condition = nullptr;
  enum { If, While, Switch } choice = If;
  std::shared_ptr<GraphAllocation> allocation;
  /// Where the program asked for it.
  protocol::Stack stack = capture_stack();
};

/// Does the work in the stream, or takes it into the graph that the stream is captured to.
cudaError_t submit(const Work& work, cudaStream_t stream);
cudaError_t perform(const Work& work, uint64_t stream, bool in_graph);
/// Gives the work that `call` submits, and does none. So nodes are checked and made as calls are.
cudaError_t describe(Work& work, const std::function<cudaError_t()>& call);

/// A fill with values of 1, 2 or 4 bytes.
cudaError_t fill(void* target, unsigned value, unsigned value_bytes, size_t row_bytes,
                 const protocol::Box& box, cudaStream_t stream);

}  // namespace warpmark::preload
