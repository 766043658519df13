#pragma once

#include <memory>
#include <span>
#include <vector>

#include "work.hpp"

/// CUDA 13 added edge data, which is ignored since it only lets a kernel start earlier.
#if CUDART_VERSION >= 13000
#define WARPMARK_EDGE_DATA(qualifier) qualifier cudaGraphEdgeData * /*data*/,
#else
#define WARPMARK_EDGE_DATA(qualifier)
#endif

// CUDA's headers declare these three types and leave their definitions to the runtime.
struct CUgraphNode_st {
  CUgraph_st* graph = nullptr;
  warpmark::preload::Work work;
  std::vector<cudaGraphNode_t> dependencies;
  /// Ids are never reused, unlike addresses. A clone has its source's id in `original_id`.
  uint64_t id = 0;
  uint64_t original_id = 0;
  bool enabled = true;
  /// cudaGraphKernelNodeGetParams returns a pointer to this storage.
  std::vector<void*> argument_places;
};

struct CUgraph_st {
  std::vector<std::unique_ptr<CUgraphNode_st>> nodes;
  struct Condition {
    std::shared_ptr<unsigned> value;
    /// Each launch first resets the condition to this value, if there is one.
    std::optional<unsigned> start;
  };
  std::vector<Condition> conditions;

  cudaGraphNode_t add(const warpmark::preload::Work& work,
                      std::span<const cudaGraphNode_t> dependencies);
  /// Copies the nodes, child graphs included. This graph must be empty.
  void copy_from(const CUgraph_st& other);
  cudaGraphNode_t copy_of(cudaGraphNode_t original) const;
  /// Returns the nodes in topological order, without those in or behind a cycle.
  std::vector<cudaGraphNode_t> in_order() const;
};

struct CUgraphExec_st : CUgraph_st {
  unsigned long long flags = 0;
  /// This event ends the previous launch, and the next launch waits for it in any stream.
  uint64_t launched = 0;
};

namespace warpmark::preload {

cudaError_t run_nodes(const CUgraph_st& graph, uint64_t stream);
Work child_work(const CUgraph_st& graph);

}  // namespace warpmark::preload
