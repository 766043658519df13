#include <cupti.h>

#include <cmath>

#include <bit>
#include "clock.hpp"
#include "holding.hpp"
#include "watch.hpp"

// These handlers log driver calls, which the runtime and all libraries go through. Functions of one
// family share the layout of their first parameters.
namespace warpmark::preload {
namespace {

using trace::CallKind;
using trace::MemoryKind;

CUstream resolved(const DriverCall& call, CUstream stream) {
  if (stream == CU_STREAM_LEGACY) return nullptr;
  return !stream && call.per_thread ? CU_STREAM_PER_THREAD : stream;
}

/// Captured work is logged only when its graph is launched.
bool is_captured(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  if (watch().has_captured && stream) cuStreamIsCapturing(stream, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

void submit(const DriverCall& call, std::vector<Record> records, CUstream stream = nullptr) {
  stream = resolved(call, stream);
  if (records.empty() || is_captured(stream)) return;
  const Record::Kind kind = records.front().kind;
  const bool is_work =
      call.succeeded() && (kind == Record::Copy || kind == Record::Fill || kind == Record::Launch);
  const bool is_first_launch =
      kind == Record::Launch && watch().kernels.all[records.front().values[0]].launches == 0;
  const uint32_t stack =
      orders().records_stacks || !call.succeeded() || kind == Record::Allocate || is_first_launch
          ? stack_number()
          : 0;
  if (is_work) hold_back(records, stream, call.outcome.id);
  const uint64_t returned = now();
  for (Record& record : records) {
    record.error = call.outcome.error;
    record.id = call.outcome.id;
    record.stack = stack;
    record.from = call.outcome.from;
    record.to = returned;
    record.stream = word(stream);
    record.non_blocking = watch().non_blocking_streams.contains(stream) ? 1 : 0;
    if (is_work && record.kind == Record::Launch) ++watch().kernels.all[record.values[0]].launches;
    write(record);
  }
}

void allocate(DriverCall& call, const void* place, uint64_t bytes, MemoryKind kind) {
  if (call.succeeded()) watch().memory.add(*static_cast<const uint64_t*>(place), bytes, kind);
  submit(call, {{.kind = Record::Allocate, .values = {0, bytes, static_cast<uint64_t>(kind)}}});
}

template <MemoryKind kKind>
void allocate(DriverCall& call) {
  const auto& given = call.as<cuMemAlloc_v2_params>();
  allocate(call, given.dptr, given.bytesize, kKind);
}

void allocate_rows(DriverCall& call) {
  const auto& given = call.as<cuMemAllocPitch_v2_params>();
  allocate(call, given.dptr, (call.succeeded() ? *given.pPitch : given.WidthInBytes) * given.Height,
           MemoryKind::Device);
}

void find_variable(DriverCall& call) {
  const auto& given = call.as<cuModuleGetGlobal_v2_params>();
  if (!call.succeeded() || !given.dptr || !given.bytes) return;
  const Memory::Allocation* known = watch().memory.at_logged(watch().memory.logged(*given.dptr));
  if (known && known->address == *given.dptr) return;
  watch().memory.add(*given.dptr, *given.bytes, MemoryKind::Variable);
  submit(call, {{.kind = Record::Variable, .values = {0, *given.bytes}}});
}

template <bool kBlocks>
void release(DriverCall& call) {
  const uint64_t address = call.as<cuMemFree_v2_params>().dptr;
  submit(call, {{.kind = Record::Free,
                 .values = {watch().memory.logged(address)},
                 .blocks_host = kBlocks && address != 0}});
  if (call.succeeded()) watch().memory.remove(address);
}

void pin(DriverCall& call) {
  const auto& given = call.as<cuMemHostRegister_v2_params>();
  if (call.succeeded()) watch().memory.pin(word(given.p), given.bytesize);
}

void unpin(DriverCall& call) {
  watch().memory.unpin(word(call.as<cuMemHostUnregister_params>().p));
}

void submit_copy(DriverCall& call, Record record, bool is_asynchronous, CUstream stream) {
  // As on the virtual GPU, a blocking copy has finished when it returns.
  if (!is_asynchronous && record.values[3] != static_cast<uint64_t>(CallKind::DeviceCopy))
    record.blocks_host = 1;
  if (record.values[2] > 0) submit(call, {record}, stream);
}

template <bool kAsync>
void copy(DriverCall& call) {
  const auto& given = call.as<cuMemcpy_params>();
  submit_copy(call, watch().copy(given.dst, given.src, given.ByteCount), kAsync,
              kAsync ? call.as<cuMemcpyAsync_params>().hStream : nullptr);
}

template <bool kAsync>
void copy_rows(DriverCall& call) {
  submit_copy(call, watch().copy(*call.as<cuMemcpy2D_v2_params>().pCopy, 1), kAsync,
              kAsync ? call.as<cuMemcpy2DAsync_v2_params>().hStream : nullptr);
}

template <bool kAsync>
void copy_box(DriverCall& call) {
  const CUDA_MEMCPY3D& box = *call.as<cuMemcpy3D_v2_params>().pCopy;
  submit_copy(call, watch().copy(box, box.Depth), kAsync,
              kAsync ? call.as<cuMemcpy3DAsync_v2_params>().hStream : nullptr);
}

template <uint64_t kWidth, bool kAsync>
void fill(DriverCall& call) {
  const auto& given = call.as<cuMemsetD32_v2_params>();
  submit(call,
         {{.kind = Record::Fill,
           .values = {watch().memory.logged(given.dstDevice), 0, given.N * kWidth}}},
         kAsync ? call.as<cuMemsetD32Async_params>().hStream : nullptr);
}

void submit_prefetch(DriverCall& call, uint64_t address, uint64_t bytes, bool to_device,
                     CUstream stream) {
  const uint64_t logged = watch().memory.logged(address);
  const CallKind kind = to_device ? CallKind::Upload : CallKind::Download;
  submit(call,
         {{.kind = Record::Copy, .values = {logged, logged, bytes, static_cast<uint64_t>(kind)}}},
         stream);
}

void prefetch(DriverCall& call) {
  const auto& given = call.as<cuMemPrefetchAsync_params>();
  submit_prefetch(call, given.devPtr, given.count, given.dstDevice != CU_DEVICE_CPU, given.hStream);
}

void prefetch_to_location(DriverCall& call) {
#if CUDA_VERSION >= 12020
  const auto& given = call.as<cuMemPrefetchAsync_v2_params>();
  submit_prefetch(call, given.devPtr, given.count,
                  given.location.type == CU_MEM_LOCATION_TYPE_DEVICE, given.hStream);
#else
  static_cast<void>(call);
#endif
}

template <bool kCooperative>
void launch(DriverCall& call) {
  const auto& given = call.as<cuLaunchCooperativeKernel_params>();
  if (!given.f || is_captured(resolved(call, given.hStream))) return;
  submit(call,
         {watch().launch({given.f,
                          {given.gridDimX, given.gridDimY, given.gridDimZ},
                          {given.blockDimX, given.blockDimY, given.blockDimZ},
                          given.sharedMemBytes,
                          given.kernelParams,
                          call.symbol,
                          kCooperative})},
         given.hStream);
}

void launch_with_attributes(DriverCall& call) {
  const auto& given = call.as<cuLaunchKernelEx_params>();
  if (!given.f || !given.config || is_captured(resolved(call, given.config->hStream))) return;
  const CUlaunchConfig& config = *given.config;
  submit(call,
         {watch().launch({given.f,
                          {config.gridDimX, config.gridDimY, config.gridDimZ},
                          {config.blockDimX, config.blockDimY, config.blockDimZ},
                          config.sharedMemBytes,
                          given.kernelParams,
                          call.symbol,
                          config.numAttrs > 0})},
         config.hStream);
}

/// Enqueues a marker that runs just before the program's host function, on the same thread.
void announce_host_function(DriverCall& call) {
  CUstream stream = resolved(call, call.as<cuLaunchHostFunc_params>().hStream);
  if (is_captured(stream)) return;
  const CUhostFn announce = [](void* id) { enter_host_function(static_cast<uint32_t>(word(id))); };
  cuLaunchHostFunc(stream, announce, std::bit_cast<void*>(uint64_t{call.outcome.id}));
  submit(call, {{Record::HostFunction}}, stream);
}

void keep_contents(DriverCall& call) {
  Memory& memory = watch().memory;
  Memory::Allocation* freed = memory.at_logged(memory.logged(call.as<cuMemFree_v2_params>().dptr));
  if (freed && freed->is_argument && orders().replay_factor != 0) Memory::keep_contents(*freed);
}

void begin_capture(DriverCall& /*call*/) { watch().has_captured = true; }

void instantiate(DriverCall& call) {
  const auto& given = call.as<cuGraphInstantiateWithFlags_params>();
  if (call.succeeded()) watch().graphs[*given.phGraphExec] = work_of(given.hGraph);
}

void update_graph(DriverCall& call) {
  const auto& given = call.as<cuGraphExecUpdate_v2_params>();
  if (call.succeeded()) watch().graphs[given.hGraphExec] = work_of(given.hGraph);
}

void launch_graph(DriverCall& call) {
  const auto& given = call.as<cuGraphLaunch_params>();
  submit(call, watch().graphs[given.hGraph], given.hStream);
}

template <class Handle>
void note_flag(std::set<Handle>& flagged, Handle handle, unsigned flag) {
  flagged.erase(handle);
  if (flag != 0) flagged.insert(handle);
}

void create_stream(DriverCall& call) {
  const auto& given = call.as<cuStreamCreate_params>();
  if (call.succeeded())
    note_flag(watch().non_blocking_streams, *given.phStream, given.Flags & CU_STREAM_NON_BLOCKING);
}

void create_event(DriverCall& call) {
  const auto& given = call.as<cuEventCreate_params>();
  if (call.succeeded())
    note_flag(watch().untimed_events, *given.phEvent, given.Flags & CU_EVENT_DISABLE_TIMING);
}

void record_event(DriverCall& call) {
  const auto& given = call.as<cuEventRecord_params>();
  submit(call,
         {{.kind = Record::RecordEvent,
           .values = {word(given.hEvent), !watch().untimed_events.contains(given.hEvent)}}},
         given.hStream);
}

void read_events(DriverCall& call) {
  const auto& given = call.as<cuEventElapsedTime_params>();
  const int64_t time = call.succeeded() ? std::llround(double{*given.pMilliseconds} * 1e6) : 0;
  submit(call, {{.kind = Record::ReadEvents,
                 .values = {word(given.hStart), word(given.hEnd), static_cast<uint64_t>(time)}}});
}

void stream_waits(DriverCall& call) {
  const auto& given = call.as<cuStreamWaitEvent_params>();
  submit(call, {{.kind = Record::StreamWaits, .values = {word(given.hEvent)}}}, given.hStream);
}

void wait_for_device(DriverCall& call) {
  submit(call, {{.kind = Record::WaitForDevice, .blocks_host = 1}});
}

void wait_for_stream(DriverCall& call) {
  submit(call, {{Record::WaitForStream}}, call.as<cuStreamSynchronize_params>().hStream);
}

void wait_for_event(DriverCall& call) {
  submit(call, {{.kind = Record::WaitForEvent,
                 .values = {word(call.as<cuEventSynchronize_params>().hEvent)}}});
}

template <Handler kWait>
void query(DriverCall& call) {
  if (call.outcome.error != CUDA_ERROR_NOT_READY) kWait(call);
}

void reset(DriverCall& call) {
  submit(call, {{.kind = Record::Reset, .blocks_host = 1}});
  watch().memory.clear();
}

}  // namespace

Record Watch::copy(uint64_t target, uint64_t source, uint64_t bytes) const {
  const CallKind kind = !memory.is_on_device(target)  ? CallKind::Download
                        : memory.is_on_device(source) ? CallKind::DeviceCopy
                                                      : CallKind::Upload;
  return {
      .kind = Record::Copy,
      .values = {memory.logged(target), memory.logged(source), bytes, static_cast<uint64_t>(kind)},
      .blocks_host = memory.is_pageable(target) || memory.is_pageable(source)};
}

Record Watch::launch(const LaunchCall& call) {
  return {.kind = Record::Launch, .values = {kernels.number_of(call, memory)}};
}

Handler preparation_of(std::string_view function) {
  if (function == "cuLaunchHostFunc" || function == "cuStreamAddCallback")
    return announce_host_function;
  return function == "cuMemFree_v2" || function == "cuMemFreeHost" ? keep_contents : nullptr;
}

Handler handler_of(std::string_view function) {
  static const auto& handlers = *new std::map<std::string_view, Handler>{
      {"cuMemAlloc_v2", allocate<MemoryKind::Device>},
      {"cuMemAllocAsync", allocate<MemoryKind::Device>},
      {"cuMemAllocFromPoolAsync", allocate<MemoryKind::Device>},
      {"cuMemAllocManaged", allocate<MemoryKind::Managed>},
      {"cuMemHostAlloc", allocate<MemoryKind::Pinned>},
      {"cuMemAllocHost_v2", allocate<MemoryKind::Pinned>},
      {"cuMemAllocPitch_v2", allocate_rows},
      {"cuModuleGetGlobal_v2", find_variable},
      {"cuLibraryGetGlobal", find_variable},
      {"cuMemFree_v2", release<true>},
      {"cuMemFreeHost", release<true>},
      {"cuMemFreeAsync", release<false>},
      {"cuMemHostRegister_v2", pin},
      {"cuMemHostUnregister", unpin},
      {"cuMemcpy", copy<false>},
      {"cuMemcpyHtoD_v2", copy<false>},
      {"cuMemcpyDtoH_v2", copy<false>},
      {"cuMemcpyDtoD_v2", copy<false>},
      {"cuMemcpyAsync", copy<true>},
      {"cuMemcpyHtoDAsync_v2", copy<true>},
      {"cuMemcpyDtoHAsync_v2", copy<true>},
      {"cuMemcpyDtoDAsync_v2", copy<true>},
      {"cuMemcpy2D_v2", copy_rows<false>},
      {"cuMemcpy2DUnaligned_v2", copy_rows<false>},
      {"cuMemcpy2DAsync_v2", copy_rows<true>},
      {"cuMemcpy3D_v2", copy_box<false>},
      {"cuMemcpy3DAsync_v2", copy_box<true>},
      {"cuMemsetD8_v2", fill<1, false>},
      {"cuMemsetD8Async", fill<1, true>},
      {"cuMemsetD32_v2", fill<4, false>},
      {"cuMemsetD32Async", fill<4, true>},
      {"cuMemPrefetchAsync", prefetch},
      {"cuMemPrefetchAsync_v2", prefetch_to_location},
      {"cuLaunchKernel", launch<false>},
      {"cuLaunchCooperativeKernel", launch<true>},
      {"cuLaunchKernelEx", launch_with_attributes},
      {"cuStreamBeginCapture_v2", begin_capture},
      {"cuStreamBeginCaptureToGraph", begin_capture},
      {"cuGraphInstantiateWithFlags", instantiate},
      {"cuGraphInstantiateWithParams", instantiate},
      {"cuGraphExecUpdate_v2", update_graph},
      {"cuGraphLaunch", launch_graph},
      {"cuStreamCreate", create_stream},
      {"cuStreamCreateWithPriority", create_stream},
      {"cuEventCreate", create_event},
      {"cuEventRecord", record_event},
      {"cuEventRecordWithFlags", record_event},
      {"cuEventElapsedTime", read_events},
      {"cuEventElapsedTime_v2", read_events},
      {"cuStreamWaitEvent", stream_waits},
      {"cuCtxSynchronize", wait_for_device},
      {"cuCtxSynchronize_v2", wait_for_device},
      {"cuStreamSynchronize", wait_for_stream},
      {"cuStreamQuery", query<wait_for_stream>},
      {"cuEventSynchronize", wait_for_event},
      {"cuEventQuery", query<wait_for_event>},
      {"cuDevicePrimaryCtxReset", reset},
      {"cuDevicePrimaryCtxReset_v2", reset},
      {"cuCtxDestroy_v2", reset},
  };
  const auto found = handlers.find(function);
  return found == handlers.end() ? nullptr : found->second;
}

}  // namespace warpmark::preload
