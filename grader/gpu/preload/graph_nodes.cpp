#include <algorithm>

#include "graph.hpp"
#include "pools.hpp"

using namespace warpmark;
using namespace warpmark::preload;

namespace {

using Dependencies = const cudaGraphNode_t*;
using Call = std::function<cudaError_t()>;

cudaError_t add(cudaGraphNode_t* node, cudaGraph_t graph, Dependencies first, size_t count,
                const Call& call) {
  if (!node || !graph || (count > 0 && !first)) return record_error(cudaErrorInvalidValue);
  const std::span dependencies(first, count);
  const auto is_wrong = [&](cudaGraphNode_t other) {
    return !other || other->graph != graph || std::ranges::count(dependencies, other) > 1;
  };
  if (std::ranges::any_of(dependencies, is_wrong)) return record_error(cudaErrorInvalidValue);
  Work work;
  const cudaError_t error = describe(work, call);
  if (error == cudaSuccess) *node = graph->add(work, dependencies);
  return error;
}

cudaError_t change(cudaGraphNode_t node, const Call& call) {
  Work work;
  if (const cudaError_t error = describe(work, call); error != cudaSuccess) return error;
  if (!node || node->work.type != work.type) return record_error(cudaErrorInvalidValue);
  node->work = work;
  return cudaSuccess;
}

cudaGraphNode_t copy_in(cudaGraphExec_t executable, cudaGraphNode_t node) {
  return executable ? executable->copy_of(node) : nullptr;
}

template <class Result, class Read>
cudaError_t read(cudaGraphNode_t node, cudaGraphNodeType type, Result* result, Read from) {
  return node && node->work.type == type ? give(result, from(node->work))
                                         : record_error(cudaErrorInvalidValue);
}

template <class Given, class Use>
Call with(Given* given, Use use) {
  return [=] { return given ? use(*given) : record_error(cudaErrorInvalidValue); };
}

template <class Parameters>
Call launch_of(const Parameters* parameters) {
  return with(parameters, [](const Parameters& p) {
    if (p.extra)
      ask({protocol::Verb::Refuse, {}, "kernel nodes whose arguments are packed in `extra`"});
    return cudaLaunchKernel(p.func, p.gridDim, p.blockDim, p.kernelParams, p.sharedMemBytes,
                            nullptr);
  });
}

Call copy_of(const cudaMemcpy3DParms* parameters) {
  return [=] { return cudaMemcpy3DAsync(parameters); };
}

Call copy_of(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return [=] { return cudaMemcpyAsync(target, source, bytes, kind); };
}

template <class Parameters>
Call fill_of(const Parameters* parameters) {
  return with(parameters, [](const Parameters& p) {
    if (p.elementSize != 1 && p.elementSize != 2 && p.elementSize != 4)
      return record_error(cudaErrorInvalidValue);
    return fill(p.dst, p.value, p.elementSize, p.width * p.elementSize, {p.height, 1, {p.pitch}},
                nullptr);
  });
}

template <class Parameters>
Call host_call_of(const Parameters* parameters) {
  return with(parameters,
              [](const Parameters& p) { return cudaLaunchHostFunc(nullptr, p.fn, p.userData); });
}

Call child_of(cudaGraph_t graph) {
  return with(graph, [](const CUgraph_st& child) { return submit(child_work(child), nullptr); });
}

Call record_of(cudaEvent_t event) {
  return [=] { return cudaEventRecord(event); };
}

Call wait_for(cudaEvent_t event) {
  return [=] { return cudaStreamWaitEvent(nullptr, event); };
}

template <class Parameters>
Call allocation_of(Parameters* parameters) {
  return with(parameters,
              [](Parameters& p) { return allocate_in_graph(&p.dptr, p.bytesize, nullptr); });
}

Call release_of(void* pointer) {
  return [=] { return free_in_graph(pointer, nullptr); };
}

cudaError_t nothing() { return cudaSuccess; }

#if CUDART_VERSION >= 12030
Call branches_of(cudaConditionalNodeParams& p) {
  return [&p] {
    if (p.handle == 0 || p.size == 0) return record_error(cudaErrorInvalidValue);
    Work work{.type = cudaGraphNodeTypeConditional,
              .condition = std::bit_cast<const unsigned*>(p.handle)};
    if (p.type != cudaGraphCondTypeIf)
      work.choice = p.type == cudaGraphCondTypeWhile ? Work::While : Work::Switch;
    // The program fills the branches through `list`, which must live as long as they do.
    struct Branches {
      std::vector<CUgraph_st> graphs;
      std::vector<cudaGraph_t> list;
    };
    const auto branches = std::make_shared<Branches>(Branches{std::vector<CUgraph_st>(p.size)});
    for (CUgraph_st& graph : branches->graphs) {
      branches->list.push_back(&graph);
      work.bodies.emplace_back(branches, &graph);
    }
    p.phGraph_out = branches->list.data();
    return submit(work, nullptr);
  };
}

Call call_of(cudaGraphNodeParams* parameters) {
  return with(parameters, [](cudaGraphNodeParams& p) {
    switch (p.type) {
      case cudaGraphNodeTypeKernel: return launch_of(&p.kernel)();
      case cudaGraphNodeTypeMemcpy: return copy_of(&p.memcpy.copyParams)();
      case cudaGraphNodeTypeMemset: return fill_of(&p.memset)();
      case cudaGraphNodeTypeHost: return host_call_of(&p.host)();
      case cudaGraphNodeTypeGraph: return child_of(p.graph.graph)();
      case cudaGraphNodeTypeEmpty: return nothing();
      case cudaGraphNodeTypeWaitEvent: return wait_for(p.eventWait.event)();
      case cudaGraphNodeTypeEventRecord: return record_of(p.eventRecord.event)();
      case cudaGraphNodeTypeMemAlloc: return allocation_of(&p.alloc)();
      case cudaGraphNodeTypeMemFree: return release_of(p.free.dptr)();
      case cudaGraphNodeTypeConditional: return branches_of(p.conditional)();
      default: return record_error(cudaErrorInvalidValue);
    }
  });
}
#endif

}  // namespace

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   Dependencies dependencies, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return add(node, graph, dependencies, count, launch_of(parameters));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return change(node, launch_of(parameters));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return change(copy_in(executable, node), launch_of(parameters));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   Dependencies dependencies, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
  return add(node, graph, dependencies, count, copy_of(parameters));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* parameters) {
  return change(node, copy_of(parameters));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return change(copy_in(executable, node), copy_of(parameters));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     Dependencies dependencies, size_t count, void* target,
                                     const void* source, size_t bytes, cudaMemcpyKind kind) {
  return add(node, graph, dependencies, count, copy_of(target, source, bytes, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* target, const void* source,
                                           size_t bytes, cudaMemcpyKind kind) {
  return change(node, copy_of(target, source, bytes, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* target, const void* source, size_t bytes,
                                               cudaMemcpyKind kind) {
  return change(copy_in(executable, node), copy_of(target, source, bytes, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   Dependencies dependencies, size_t count,
                                   const cudaMemsetParams* parameters) {
  return add(node, graph, dependencies, count, fill_of(parameters));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return change(node, fill_of(parameters));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return change(copy_in(executable, node), fill_of(parameters));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 Dependencies dependencies, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return add(node, graph, dependencies, count, host_call_of(parameters));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return change(node, host_call_of(parameters));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return change(copy_in(executable, node), host_call_of(parameters));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       Dependencies dependencies, size_t count, cudaGraph_t child) {
  return add(node, graph, dependencies, count, child_of(child));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return change(copy_in(executable, node), child_of(child));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        Dependencies dependencies, size_t count,
                                        cudaEvent_t event) {
  return add(node, graph, dependencies, count, record_of(event));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return change(node, record_of(event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return change(copy_in(executable, node), record_of(event));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      Dependencies dependencies, size_t count, cudaEvent_t event) {
  return add(node, graph, dependencies, count, wait_for(event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return change(node, wait_for(event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return change(copy_in(executable, node), wait_for(event));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           Dependencies dependencies, size_t count,
                                           const void* variable, const void* source, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return add(node, graph, dependencies, count,
             [&] { return cudaMemcpyToSymbolAsync(variable, source, bytes, offset, kind); });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             Dependencies dependencies, size_t count, void* target,
                                             const void* variable, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
  return add(node, graph, dependencies, count,
             [&] { return cudaMemcpyFromSymbolAsync(target, variable, bytes, offset, kind); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  Dependencies dependencies, size_t count) {
  return add(node, graph, dependencies, count, nothing);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     Dependencies dependencies, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return add(node, graph, dependencies, count, allocation_of(parameters));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    Dependencies dependencies, size_t count, void* pointer) {
  return add(node, graph, dependencies, count, release_of(pointer));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return read(node, cudaGraphNodeTypeKernel, parameters, [&](Work& work) {
    node->argument_places.clear();
    if (!work.kernel)
      ask({protocol::Verb::Refuse, {}, "the parameters of a library's node in a graph"});
    for (const protocol::Parameter& parameter : find_kernel(work.kernel)->parameters)
      node->argument_places.push_back(&work.payload[parameter.offset]);
    const auto at = [&](size_t index) { return static_cast<unsigned>(work.arguments.at(index)); };
    return cudaKernelNodeParams{const_cast<void*>(work.kernel),
                                {at(1), at(2), at(3)},
                                {at(4), at(5), at(6)},
                                at(7),
                                node->argument_places.data()};
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return read(node, cudaGraphNodeTypeMemcpy, parameters, [](const Work& work) {
    const protocol::Box box = protocol::Box::unpacked(work.payload);
    const auto side = [&](uint64_t address, protocol::Box::Pitch pitch) {
      return cudaPitchedPtr{std::bit_cast<void*>(address), pitch.row, pitch.row,
                            pitch.row > 0 ? pitch.slice / pitch.row : 0};
    };
    return cudaMemcpy3DParms{.srcPtr = side(work.arguments[1], box.source),
                             .dstPtr = side(work.arguments[0], box.target),
                             .extent = {work.arguments[2], box.height, box.depth},
                             .kind = static_cast<cudaMemcpyKind>(work.arguments[3])};
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return read(node, cudaGraphNodeTypeMemset, parameters, [](const Work& work) {
    const protocol::Box box = protocol::Box::unpacked(work.payload);
    return cudaMemsetParams{
        std::bit_cast<void*>(work.arguments[0]),  box.target.row,
        static_cast<unsigned>(work.arguments[1]), static_cast<unsigned>(work.arguments[4]),
        work.arguments[2] / work.arguments[4],    box.height};
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return read(node, cudaGraphNodeTypeHost, parameters, [](const Work& work) { return work.host; });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return read(node, cudaGraphNodeTypeGraph, child,
              [](const Work& work) { return work.bodies.front().get(); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned enabled) {
  cudaGraphNode_t copy = copy_in(executable, node);
  return give(copy ? &copy->enabled : nullptr, enabled != 0);
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* enabled) {
  cudaGraphNode_t copy = copy_in(executable, node);
  return copy ? give(enabled, copy->enabled) : record_error(cudaErrorInvalidValue);
}

#if CUDART_VERSION >= 12030
cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, Dependencies dependencies,
                             WARPMARK_EDGE_DATA(const) size_t count,
                             cudaGraphNodeParams* parameters) {
  return add(node, graph, dependencies, count, call_of(parameters));
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return change(node, call_of(parameters));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return change(copy_in(executable, node), call_of(parameters));
}

/// A condition is a word of pinned memory, which kernels write and the launch reads.
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned value, unsigned flags) {
  if (!handle || !graph) return record_error(cudaErrorInvalidValue);
  constexpr auto kPinned = static_cast<uint64_t>(protocol::Memory::Pinned);
  unsigned* condition = nullptr;
  const cudaError_t error =
      forward_into(&condition, {protocol::Verb::Allocate, {kPinned, sizeof *condition}});
  if (error != cudaSuccess) return error;
  map_shared(word(condition), sizeof *condition);
  // The free is Internal, because destroying a graph does not synchronise.
  const auto free = [](unsigned* place) {
    release(place, {protocol::Verb::Free,
                    {kPinned, word(place), static_cast<uint64_t>(protocol::Timing::Internal)}});
  };
  graph->conditions.push_back({{condition, free}});
  if ((flags & cudaGraphCondAssignDefault) != 0) graph->conditions.back().start = value;
  return give(handle, word(condition));
}
#endif
