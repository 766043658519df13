#pragma once

#include <string>

#include "gpu/vgpu/streams/stream_order.hpp"
#include "gpu/vgpu/streams/use.hpp"

namespace warpmark::vgpu {

struct QueuedWork {
  enum Kind { Launch, Copy, LateUpload, Fill, Allocation, Release, HostFunction };

  Kind kind = Launch;
  std::string kernel;
  /// This indexes the trace's stacks.
  int stack = 0;
  uint64_t stream = 0;
  bool in_graph = false;
  bool in_blocking_stream = true;
  Step step;
  /// All the work in `progress` is certain to be done once this work is.
  Progress progress;
};

/// These describe a race and the wait that it lacks. `own` is the stream of the later work.
trace::HostFault race_between(const QueuedWork& earlier, const Use& its_use,
                              const QueuedWork& later, const Use& use, ByteRange common,
                              const StreamOrder::Stream& own);
trace::HostFault race_with_host(const QueuedWork& work, const Use& its_use, int stack,
                                const char* action, bool by_host_function);
trace::HostFault clock_read_before(const QueuedWork& work, int stack);

}  // namespace warpmark::vgpu
