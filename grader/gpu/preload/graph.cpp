#include "graph.hpp"

#include <algorithm>
#include <atomic>
#include <map>

using namespace warpmark;
using namespace warpmark::preload;

namespace {

std::atomic<uint64_t> last_id = 0;

using Nodes = std::vector<cudaGraphNode_t>;

/// As in CUDA's list queries, a null buffer returns the count, and spare entries are cleared.
cudaError_t give_list(const Nodes& list, cudaGraphNode_t* room, size_t* count) {
  if (!count) return record_error(cudaErrorInvalidValue);
  for (size_t i = 0; room && i < *count; ++i) room[i] = i < list.size() ? list[i] : nullptr;
  *count = room ? std::min(*count, list.size()) : list.size();
  return cudaSuccess;
}

template <class Test>
cudaError_t give_nodes(cudaGraph_t graph, cudaGraphNode_t* room, size_t* count, Test wanted) {
  if (!graph) return record_error(cudaErrorInvalidValue);
  Nodes list;
  for (const auto& node : graph->nodes) {
    if (wanted(*node)) list.push_back(node.get());
  }
  return give_list(list, room, count);
}

cudaError_t change_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         size_t count, bool add) {
  if (!graph || (count > 0 && (!from || !to))) return record_error(cudaErrorInvalidValue);
  for (size_t i = 0; i < count; ++i) {
    if (!from[i] || !to[i] || from[i] == to[i] || from[i]->graph != graph ||
        to[i]->graph != graph || add == (std::ranges::count(to[i]->dependencies, from[i]) > 0)) {
      return record_error(cudaErrorInvalidValue);
    }
    if (add) {
      to[i]->dependencies.push_back(from[i]);
    } else {
      std::erase(to[i]->dependencies, from[i]);
    }
  }
  return cudaSuccess;
}

}  // namespace

cudaGraphNode_t CUgraph_st::add(const Work& work, std::span<const cudaGraphNode_t> dependencies) {
  nodes.push_back(std::make_unique<CUgraphNode_st>(
      CUgraphNode_st{this, work, {dependencies.begin(), dependencies.end()}, ++last_id}));
  return nodes.back().get();
}

void CUgraph_st::copy_from(const CUgraph_st& other) {
  conditions = other.conditions;
  std::map<cudaGraphNode_t, cudaGraphNode_t> copies;
  for (const auto& node : other.nodes) {
    CUgraphNode_st& copy = *(copies[node.get()] = add(node->work, node->dependencies));
    copy.original_id = node->id;
    for (auto& body : copy.work.bodies) body = child_work(*body).bodies.front();
  }
  for (const auto& node : nodes) {
    for (cudaGraphNode_t& dependency : node->dependencies) dependency = copies.at(dependency);
  }
}

cudaGraphNode_t CUgraph_st::copy_of(cudaGraphNode_t original) const {
  for (const auto& node : nodes) {
    if (original && node->original_id == original->id) return node.get();
  }
  return nullptr;
}

Nodes CUgraph_st::in_order() const {
  std::map<cudaGraphNode_t, Nodes> dependents;
  std::map<cudaGraphNode_t, size_t> missing;
  // Ready nodes are sorted by id, to keep the program's insertion order where possible.
  std::map<uint64_t, cudaGraphNode_t> ready;
  for (const auto& node : nodes) {
    for (cudaGraphNode_t dependency : node->dependencies)
      dependents[dependency].push_back(node.get());
    missing[node.get()] = node->dependencies.size();
    if (node->dependencies.empty()) ready[node->id] = node.get();
  }
  Nodes order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).mapped());
    for (cudaGraphNode_t dependent : dependents[order.back()]) {
      if (--missing[dependent] == 0) ready[dependent->id] = dependent;
    }
  }
  return order;
}

Work preload::child_work(const CUgraph_st& graph) {
  Work work{.type = cudaGraphNodeTypeGraph, .bodies = {std::make_shared<CUgraph_st>()}};
  work.bodies.front()->copy_from(graph);
  return work;
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return graph && flags == 0 ? give(graph, new CUgraph_st) : record_error(cudaErrorInvalidValue);
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  if (!clone || !graph) return record_error(cudaErrorInvalidValue);
  *clone = new CUgraph_st;
  (*clone)->copy_from(*graph);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  if (!graph) return record_error(cudaErrorInvalidValue);
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  if (!node) return record_error(cudaErrorInvalidValue);
  auto& nodes = node->graph->nodes;
  for (const auto& other : nodes) std::erase(other->dependencies, node);
  std::erase_if(nodes, [&](const auto& other) { return other.get() == node; });
  return cudaSuccess;
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* copy, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  cudaGraphNode_t found = clone ? clone->copy_of(original) : nullptr;
  return found ? give(copy, found) : record_error(cudaErrorInvalidValue);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return node ? give(type, node->work.type) : record_error(cudaErrorInvalidValue);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return give_nodes(graph, nodes, count, [](const CUgraphNode_st& /*node*/) { return true; });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return give_nodes(graph, nodes, count,
                    [](const CUgraphNode_st& node) { return node.dependencies.empty(); });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         WARPMARK_EDGE_DATA() size_t* count) {
  return node ? give_list(node->dependencies, nodes, count) : record_error(cudaErrorInvalidValue);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           WARPMARK_EDGE_DATA() size_t* count) {
  return give_nodes(node ? node->graph : nullptr, nodes, count, [&](const CUgraphNode_st& other) {
    return std::ranges::count(other.dependencies, node) > 0;
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              WARPMARK_EDGE_DATA() size_t* count) {
  if (!graph || !count) return record_error(cudaErrorInvalidValue);
  Nodes starts;
  Nodes ends;
  for (const auto& node : graph->nodes) {
    starts.insert(starts.end(), node->dependencies.begin(), node->dependencies.end());
    ends.resize(starts.size(), node.get());
  }
  size_t room = *count;
  give_list(starts, from, &room);
  return give_list(ends, to, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to,
                                     WARPMARK_EDGE_DATA(const) size_t count) {
  return change_edges(graph, from, to, count, true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        WARPMARK_EDGE_DATA(const) size_t count) {
  return change_edges(graph, from, to, count, false);
}
