#include "gpu/vgpu/streams/queued_work.hpp"

#include <fmt/format.h>

#include <array>

namespace warpmark::vgpu {
namespace {

using trace::HostFault;

constexpr const char* kHostsWaits =
    "cudaStreamSynchronize on its stream, cudaEventSynchronize on an event that is recorded after "
    "it, or cudaDeviceSynchronize";

std::string name_of(const QueuedWork& work) {
  constexpr std::array kNames{"kernel ",         "a copy",         "a copy",         "a memset",
                              "cudaMallocAsync", "a call to free", "a host function"};
  return kNames.at(work.kind) + work.kernel;
}

const char* action_of(const QueuedWork& work, const Use& use) {
  if (work.kind == QueuedWork::Allocation) return "allocates";
  if (work.kind == QueuedWork::Release) return "frees";
  return use.writes() ? "writes" : "reads";
}

std::string name_of(const trace::Allocation& memory) {
  constexpr std::array kNames{"an allocation", "pinned memory", "managed memory",
                              "a device variable"};
  return fmt::format("{} of {} bytes", kNames.at(static_cast<size_t>(memory.kind)), memory.bytes);
}

const char* missing_wait(const QueuedWork& earlier, const QueuedWork& later,
                         const StreamOrder::Stream& own) {
  if (earlier.kind == QueuedWork::LateUpload)
    return "A large cudaMemcpy from pageable memory returns before its last bytes have arrived, "
           "and this stream does not wait for them. Call cudaDeviceSynchronize after the copy, or "
           "make it a cudaMemcpyAsync in this stream.";
  if (earlier.in_graph && later.in_graph)
    return "Nodes of a graph wait only for their dependencies. Add the edge; in a capture, record "
           "an event after the earlier work and let the other stream wait for it.";
  if (own.awaited_nothing)
    return "The stream's cudaStreamWaitEvent does nothing, since its event had not been recorded "
           "by then. Call cudaEventRecord after the earlier work, and before the wait.";
  if (own.awaited == earlier.stream)
    return "The stream waits for an event that was recorded before the earlier work. Record it "
           "after that work, and call cudaStreamWaitEvent after the record.";
  if (own.awaited == later.stream)
    return "The stream waits for an event whose last record is in that very stream. Record it in "
           "the stream of the earlier work, after that work.";
  if (later.stream == StreamOrder::kLegacy && !earlier.in_blocking_stream)
    return "The default stream does not wait for a non-blocking one. Call cudaStreamSynchronize on "
           "that stream first, or put both into it.";
  if (earlier.stream == StreamOrder::kLegacy && !later.in_blocking_stream)
    return "A non-blocking stream does not wait for the default stream, where launches, cudaMemset "
           "and copies on the device return before they are done. Call cudaDeviceSynchronize "
           "between the two, or put both into one stream.";
  return "Streams run in any order. Call cudaEventRecord after the earlier work and "
         "cudaStreamWaitEvent before the later, put both into one stream, or give each its own "
         "piece of the array.";
}

}  // namespace

HostFault race_between(const QueuedWork& earlier, const Use& its_use, const QueuedWork& later,
                       const Use& use, ByteRange common, const StreamOrder::Stream& own) {
  const uint64_t base = use.memory.address;
  return {
      earlier.kind == QueuedWork::LateUpload ? HostFault::LateUpload : HostFault::Race, later.stack,
      earlier.stack,
      fmt::format("Here {} {} bytes {} to {} of {}, and does not wait for {}, which {} them in "
                  "another {}.",
                  name_of(later), action_of(later, use), common.begin - base, common.end - base - 1,
                  name_of(use.memory), name_of(earlier), action_of(earlier, its_use),
                  earlier.in_graph && later.in_graph ? "branch or graph" : "stream"),
      missing_wait(earlier, later, own)};
}

HostFault race_with_host(const QueuedWork& work, const Use& its_use, int stack, const char* action,
                         bool by_host_function) {
  return {HostFault::Race, stack, work.stack,
          fmt::format("{} {} {}, and has not waited for {}, which {} the same bytes.",
                      by_host_function ? "A host function" : "The host", action,
                      name_of(its_use.memory), name_of(work), action_of(work, its_use)),
          by_host_function
              ? "A host function waits only for the earlier work of its own stream. Queue it after "
                "that work, or let its stream wait for an event that is recorded after it."
              : fmt::format("Launches and asynchronous copies return before they are done. Wait "
                            "first, with {}.",
                            kHostsWaits)};
}

HostFault clock_read_before(const QueuedWork& work, int stack) {
  return {HostFault::EarlyClock, stack, work.stack,
          fmt::format("This reads the clock while {} may still be running. To time that work, wait "
                      "for it first, with {}.",
                      name_of(work), kHostsWaits)};
}

}  // namespace warpmark::vgpu
