#pragma once

#include <cuda.h>

#include <mutex>
#include <set>

#include "kernels.hpp"
#include "log.hpp"

namespace warpmark::preload {

struct Watch {
  std::recursive_mutex mutex;
  Memory memory;
  Kernels kernels;
  std::set<CUstream> non_blocking_streams;
  std::set<CUevent> untimed_events;
  /// Each graph's launches, copies and fills are stored without their times.
  std::map<CUgraphExec, std::vector<Record>> graphs;
  bool has_captured = false;
  CUcontext context = nullptr;

  Record copy(uint64_t target, uint64_t source, uint64_t bytes) const;
  Record launch(const LaunchCall& call);
  /// `Box` is CUDA_MEMCPY2D or CUDA_MEMCPY3D.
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

inline Watch& watch() { return never_destroyed<Watch>(); }

struct DriverCall {
  const void* parameters = nullptr;
  const char* symbol = nullptr;
  /// The null stream means the per-thread default stream.
  bool per_thread = false;
  Record outcome;

  template <class Parameters>
  const Parameters& as() const {
    return *static_cast<const Parameters*>(parameters);
  }
  bool succeeded() const { return outcome.error == CUDA_SUCCESS; }
};

using Handler = void (*)(DriverCall& call);
/// Returns null for a function that is not traced. The name must have no _ptsz or _ptds suffix.
Handler handler_of(std::string_view function);
Handler preparation_of(std::string_view function);

/// Returns the graph's work in the order in which its nodes were created.
std::vector<Record> work_of(CUgraph graph);

}  // namespace warpmark::preload
