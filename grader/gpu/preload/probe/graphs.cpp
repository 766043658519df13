#include "watch.hpp"

namespace warpmark::preload {
namespace {

void add_nodes(CUgraph graph, std::vector<CUgraphNode>& pending) {
  size_t count = 0;
  cuGraphGetNodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0 && cuGraphGetNodes(graph, nodes.data(), &count) == CUDA_SUCCESS)
    pending.insert(pending.end(), nodes.rbegin(), nodes.rend());
}

void add_work(CUgraphNode node, std::vector<Record>& work, std::vector<CUgraphNode>& pending) {
  CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
  cuGraphNodeGetType(node, &type);
  CUDA_KERNEL_NODE_PARAMS kernel{};
  CUDA_MEMCPY3D box{};
  CUDA_MEMSET_NODE_PARAMS fill{};
  CUgraph child = nullptr;
  if (type == CU_GRAPH_NODE_TYPE_KERNEL &&
      cuGraphKernelNodeGetParams(node, &kernel) == CUDA_SUCCESS) {
    work.push_back(
        watch().launch({kernel.func ? kernel.func : reinterpret_cast<CUfunction>(kernel.kern),
                        {kernel.gridDimX, kernel.gridDimY, kernel.gridDimZ},
                        {kernel.blockDimX, kernel.blockDimY, kernel.blockDimZ},
                        kernel.sharedMemBytes,
                        kernel.kernelParams}));
  } else if (type == CU_GRAPH_NODE_TYPE_MEMCPY &&
             cuGraphMemcpyNodeGetParams(node, &box) == CUDA_SUCCESS) {
    work.push_back(watch().copy(box, box.Depth));
    work.back().blocks_host = 0;
  } else if (type == CU_GRAPH_NODE_TYPE_MEMSET &&
             cuGraphMemsetNodeGetParams(node, &fill) == CUDA_SUCCESS) {
    work.push_back({.kind = Record::Fill,
                    .values = {watch().memory.logged(fill.dst), 0,
                               fill.width * fill.height * fill.elementSize}});
  } else if (type == CU_GRAPH_NODE_TYPE_GRAPH &&
             cuGraphChildGraphNodeGetGraph(node, &child) == CUDA_SUCCESS) {
    add_nodes(child, pending);
  }
}

}  // namespace

std::vector<Record> work_of(CUgraph graph) {
  std::vector<Record> work;
  std::vector<CUgraphNode> pending;
  for (add_nodes(graph, pending); !pending.empty();) {
    CUgraphNode node = pending.back();
    pending.pop_back();
    add_work(node, work, pending);
  }
  return work;
}

}  // namespace warpmark::preload
