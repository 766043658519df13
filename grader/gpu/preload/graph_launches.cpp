#include <algorithm>
#include <map>

#include "capture.hpp"
#include "graph.hpp"
#include "pools.hpp"

using namespace warpmark;
using namespace warpmark::preload;
using protocol::Verb;

namespace {

uint64_t tell(Verb verb, uint64_t first, uint64_t second = 0) {
  static constexpr protocol::Stack kNowhere{};
  return ask({verb, {first, second}, {}, &kNowhere, true}).values[0];
}

/// Assigns the nodes of one graph launch to streams. A node continues the stream of one dependency
/// if it can, and waits for the others through events.
class Layout {
 public:
  Layout(const std::vector<cudaGraphNode_t>& order, uint64_t stream) : streams_{stream} {
    std::vector<cudaGraphNode_t> last_in_lane;
    for (cudaGraphNode_t node : order) {
      const auto followed = std::ranges::find_if(node->dependencies, [&](cudaGraphNode_t other) {
        return last_in_lane[lanes_[other]] == other;
      });
      const size_t lane =
          followed == node->dependencies.end() ? last_in_lane.size() : lanes_[*followed];
      last_in_lane.resize(std::max(last_in_lane.size(), lane + 1));
      last_in_lane[lanes_[node] = lane] = node;
      for (cudaGraphNode_t other : node->dependencies) {
        if (lanes_[other] != lane && !events_.contains(other))
          events_[other] = tell(Verb::CreateEvent, 0);
      }
    }
    while (streams_.size() < last_in_lane.size()) {
      streams_.push_back(tell(Verb::CreateStream, 1));
      hold_back(streams_.back(), stream);
    }
  }

  ~Layout() {
    for (size_t lane = 1; lane < streams_.size(); ++lane) {
      hold_back(streams_.front(), streams_[lane]);
      tell(Verb::DestroyStream, streams_[lane]);
    }
    for (const auto& [node, event] : events_) tell(Verb::DestroyEvent, event);
  }
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  cudaError_t run(cudaGraphNode_t node) {
    const uint64_t stream = streams_[lanes_[node]];
    for (cudaGraphNode_t other : node->dependencies) {
      if (lanes_[other] != lanes_[node]) tell(Verb::StreamWaitsFor, stream, events_[other]);
    }
    const cudaError_t error = node->enabled ? perform(node->work, stream, true) : cudaSuccess;
    if (events_.contains(node)) tell(Verb::RecordEvent, events_[node], stream);
    return error;
  }

 private:
  void hold_back(uint64_t stream, uint64_t until_done) {
    uint64_t& event = events_[nullptr];
    if (event == 0) event = tell(Verb::CreateEvent, 0);
    tell(Verb::RecordEvent, event, until_done);
    tell(Verb::StreamWaitsFor, stream, event);
  }

  std::vector<uint64_t> streams_;
  std::map<cudaGraphNode_t, size_t> lanes_;
  /// A node has an event if another lane waits for it. The null key's event forks and joins lanes.
  std::map<cudaGraphNode_t, uint64_t> events_;
};

/// Returns false if memory from the previous launch is still allocated and is not auto-freed.
bool can_allocate(const CUgraphExec_st& executable) {
  const bool frees = (executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
  return std::ranges::all_of(executable.nodes, [&](const auto& node) {
    if (node->work.type != cudaGraphNodeTypeMemAlloc || !node->work.allocation->is_taken())
      return true;
    return frees && node->work.allocation->give_back() == cudaSuccess;
  });
}

cudaGraphExecUpdateResultInfo difference(const CUgraph_st& old, const CUgraph_st& next) {
  if (old.nodes.size() != next.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  std::map<cudaGraphNode_t, cudaGraphNode_t> partners;
  for (size_t i = 0; i < old.nodes.size(); ++i) partners[next.nodes[i].get()] = old.nodes[i].get();
  for (const auto& node : next.nodes) {
    const CUgraphNode_st& partner = *partners[node.get()];
    if (!std::ranges::equal(partner.dependencies, node->dependencies, {}, {},
                            [&](cudaGraphNode_t other) { return partners[other]; })) {
      return {cudaGraphExecUpdateErrorTopologyChanged, node.get()};
    }
    if (partner.work.type != node->work.type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, node.get()};
  }
  return {cudaGraphExecUpdateSuccess};
}

}  // namespace

cudaError_t preload::run_nodes(const CUgraph_st& graph, uint64_t stream) {
  for (const auto& [value, start] : graph.conditions) *value = start.value_or(*value);
  const std::vector<cudaGraphNode_t> order = graph.in_order();
  Layout layout(order, stream);
  for (cudaGraphNode_t node : order) {
    if (const cudaError_t error = layout.run(node); error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  if (!executable || !graph || graph->in_order().size() < graph->nodes.size())
    return record_error(cudaErrorInvalidValue);
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
    ask({Verb::Refuse, {}, "dynamic parallelism (graphs that kernels launch)"});
  *executable = new CUgraphExec_st{{}, flags};
  (*executable)->copy_from(*graph);
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  if (!parameters) return record_error(cudaErrorInvalidValue);
  const cudaError_t error = cudaGraphInstantiate(executable, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out =
      error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return error;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return executable ? give(flags, executable->flags) : record_error(cudaErrorInvalidValue);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  if (!executable || !graph || !outcome) return record_error(cudaErrorInvalidValue);
  *outcome = difference(*executable, *graph);
  if (outcome->result != cudaGraphExecUpdateSuccess)
    return record_error(cudaErrorGraphExecUpdateFailure);
  CUgraph_st copy;
  copy.copy_from(*graph);
  executable->conditions = copy.conditions;
  for (size_t i = 0; i < copy.nodes.size(); ++i) executable->nodes[i]->work = copy.nodes[i]->work;
  return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t /*stream*/) {
  return record_error(executable ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  if (!executable) return record_error(cudaErrorInvalidValue);
  const uint64_t number = number_of(stream);
  if (const cudaError_t error = forbid_in_capture(number); error != cudaSuccess) return error;
  if (!can_allocate(*executable))
    return record_error(cudaErrorInvalidValue,
                        "memory that its last launch allocated has not been freed");
  if (const cudaError_t error = forward({Verb::StartGraph, {number}}); error != cudaSuccess)
    return error;
  if (executable->launched == 0) {
    executable->launched = tell(Verb::CreateEvent, 0);
  } else {
    tell(Verb::StreamWaitsFor, number, executable->launched);
  }
  const cudaError_t error = record_error(run_nodes(*executable, number));
  tell(Verb::RecordEvent, executable->launched, number);
  return error;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  if (!executable) return record_error(cudaErrorInvalidValue);
  delete executable;
  return cudaSuccess;
}
