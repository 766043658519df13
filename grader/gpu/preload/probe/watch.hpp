#pragma once

#include <cuda.h>

#include <mutex>
#include <set>

#include "kernels.hpp"
#include "log.hpp"

namespace warpmark::preload {

/// What the probe keeps from one call to the next.
struct Watch {
  std::recursive_mutex turn;
  Memory memory;
  Kernels kernels;
  std::set<CUstream> streams_apart;
  std::set<CUevent> untimed_events;
  /// The launches, copies and fills of each graph, lacking only their times.
  std::map<CUgraphExec, std::vector<Record>> graphs;
  bool has_captured = false;
  CUcontext context = nullptr;

  Record copy(uint64_t target, uint64_t source, uint64_t bytes) const;
  Record launch(const LaunchCall& call);
  /// Of a CUDA_MEMCPY2D or a CUDA_MEMCPY3D.
  template <class Box>
  Record copy(const Box& box, uint64_t depth) const {
    const auto side = [](CUmemorytype type, const void* host, CUdeviceptr device) {
      return type == CU_MEMORYTYPE_HOST ? word(host) : uint64_t{device};
    };
    return copy(side(box.dstMemoryType, box.dstHost, box.dstDevice) + box.dstXInBytes +
                    box.dstY * box.dstPitch,
                side(box.srcMemoryType, box.srcHost, box.srcDevice) + box.srcXInBytes +
                    box.srcY * box.srcPitch,
                box.WidthInBytes * box.Height * depth);
  }
};

inline Watch& watch() { return lasting<Watch>(); }

/// A call into the driver.
struct DriverCall {
  const void* parameters = nullptr;
  const char* symbol = nullptr;
  /// The stream 0 is the thread's own.
  bool per_thread = false;
  /// With its error, number and times.
  Record outcome;

  template <class Parameters>
  const Parameters& as() const {
    return *static_cast<const Parameters*>(parameters);
  }
  bool succeeded() const { return outcome.error == CUDA_SUCCESS; }
};

using Handler = void (*)(DriverCall& call);
/// Null for a function that leaves no mark in a trace. The name has no suffix for its stream.
Handler handler_of(std::string_view function);
/// The same for what has to be done before the function runs.
Handler preparation_of(std::string_view function);

/// The work of a graph, in the order in which its nodes were made.
std::vector<Record> work_of(CUgraph graph);

}  // namespace warpmark::preload
