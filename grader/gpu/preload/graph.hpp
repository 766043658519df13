#pragma once

#include <memory>
#include <span>
#include <vector>

#include "work.hpp"

/// CUDA 13 added data on edges, which only lets a kernel start earlier than it does here.
#if CUDART_VERSION >= 13000
#define WARPMARK_EDGE_DATA(qualifier) qualifier cudaGraphEdgeData * /*data*/,
#else
#define WARPMARK_EDGE_DATA(qualifier)
#endif

// CUDA's headers declare these three types and leave them to the runtime.
struct CUgraphNode_st {
  CUgraph_st* graph = nullptr;
  warpmark::preload::Work work;
  std::vector<cudaGraphNode_t> dependencies;
  /// Never reused, unlike addresses. A copy also knows the node it was made from.
  uint64_t id = 0;
  uint64_t original_id = 0;
  bool enabled = true;
  /// What cudaGraphKernelNodeGetParams lends to the program.
  std::vector<void*> argument_places;
};

struct CUgraph_st {
  /// In the order they were added.
  std::vector<std::unique_ptr<CUgraphNode_st>> nodes;
  struct Condition {
    std::shared_ptr<unsigned> value;
    /// What each launch sets it to first, if anything.
    std::optional<unsigned> start;
  };
  std::vector<Condition> conditions;

  cudaGraphNode_t add(const warpmark::preload::Work& work,
                      std::span<const cudaGraphNode_t> dependencies);
  /// Fills an empty graph with copies of another's nodes, child graphs included.
  void copy_from(const CUgraph_st& other);
  /// Null if no node here was made from that one.
  cudaGraphNode_t copy_of(cudaGraphNode_t original) const;
  /// Each node after its dependencies. Those in or behind a cycle are missing.
  std::vector<cudaGraphNode_t> in_order() const;
};

struct CUgraphExec_st : CUgraph_st {
  unsigned long long flags = 0;
  /// The event at the end of its last launch, which the next one follows in whatever stream.
  uint64_t launched = 0;
};

namespace warpmark::preload {

/// Puts the nodes into the stream; independent branches overlap.
cudaError_t run_nodes(const CUgraph_st& graph, uint64_t stream);
/// The work of a node that runs a copy of the graph.
Work child_work(const CUgraph_st& graph);

}  // namespace warpmark::preload
