// Intercepts OpenCL. The report `offload` gets each launch's work-items and each transfer's bytes,
// and `kernel-errors` gets failed build logs. WARPMARK_KERNELS=late holds commands back (see
// schedule.hpp), `at-once` finishes each before its call returns, and `skipped` runs no kernel.
#include <malloc.h>

#include <thread>

#include "commands.hpp"
// A SYCL runtime does its own mapping, and relies on what the device says about its memory.
#ifndef SYCL_LANGUAGE_VERSION
#include "maps.hpp"
#endif

using namespace watch;

namespace {

/// Fresh and freed memory is poisoned, so that a copy that comes too early or too late shows.
[[gnu::constructor]] void spoil_unowned_memory() { mallopt(M_PERTURB, 0xA5); }

Command upload(Word buffer, Word source, size_t bytes) {
  const char* start = reinterpret_cast<const char*>(source);
  constexpr size_t kCompared = 4096;
  return {.noun = "upload",
          .memory = {buffer, source},
          .source = start,
          .sent = {start, start ? std::min(bytes, kCompared) : 0}};
}

/// Some implementations wait in a release call, so it is skipped while commands are held back.
int32_t release(const char* name, Word object, Word more = 0) {
  return !is_in_library && schedule().is_busy() ? 0 : call(name, object, more);
}

}  // namespace

#define CALL(name, ...)                                                                        \
  extern "C" Word name(Word a0, Word a1, Word a2, Word a3, Word a4, Word a5, Word a6, Word a7, \
                       Word a8, Word a9, Word a10, Word a11, Word a12, Word a13) {             \
    const Arguments a{a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13};             \
    return __VA_ARGS__;                                                                        \
  }
#define MAP(name) \
  CALL(name, schedule().run_those([](Command&) { return true; }), pass_on<Word>(#name, a))
#define COMMAND(name, count, blocking, word, ...) \
  CALL(name, enqueue({#name, count, blocking}, a, {.noun = word, .memory = {__VA_ARGS__}}))
#define TRANSFER(name, count, bytes, ...) \
  CALL(name, noted(enqueue({#name, count, 2}, a, __VA_ARGS__), "copy", bytes))

// clang-format off
TRANSFER(clEnqueueReadBuffer, 9, a[4], {.noun = "download", .memory = {a[1], a[5]}})
TRANSFER(clEnqueueWriteBuffer, 9, a[4], upload(a[1], a[5], a[4]))
TRANSFER(clEnqueueReadBufferRect, 14, volume(a[5], 3), {.noun = "download", .memory = {a[1]}})
TRANSFER(clEnqueueWriteBufferRect, 14, volume(a[5], 3), {.noun = "upload", .memory = {a[1]}})
COMMAND(clEnqueueCopyBuffer, 9, 0, "copy", a[1], a[2])
COMMAND(clEnqueueCopyBufferRect, 13, 0, "copy", a[1], a[2])
COMMAND(clEnqueueFillBuffer, 9, 0, "fill", a[1])
COMMAND(clEnqueueReadImage, 11, 2, "download", a[1])
COMMAND(clEnqueueWriteImage, 11, 2, "upload", a[1])
COMMAND(clEnqueueCopyImage, 9, 0, "copy", a[1], a[2])
COMMAND(clEnqueueCopyImageToBuffer, 9, 0, "copy", a[1], a[2])
COMMAND(clEnqueueCopyBufferToImage, 9, 0, "copy", a[1], a[2])
COMMAND(clEnqueueFillImage, 8, 0, "fill", a[1])
COMMAND(clEnqueueMigrateMemObjects, 7, 0, "migration")
COMMAND(clEnqueueSVMMemcpy, 8, 1, "copy", a[2], a[3])
COMMAND(clEnqueueSVMMemFill, 8, 0, "fill", a[1])
COMMAND(clEnqueueSVMMap, 8, 1, "map", a[3])
COMMAND(clEnqueueSVMUnmap, 5, 0, "unmap", a[1])
COMMAND(clEnqueueMarkerWithWaitList, 4, 0, "marker")
COMMAND(clEnqueueBarrierWithWaitList, 4, 0, "barrier")
CALL(clEnqueueMarker, mark(a[0], 0, 0, a[1], {"marker"}))
CALL(clEnqueueBarrier, enqueue({"clEnqueueBarrierWithWaitList", 4}, {a[0]}, {"barrier"}))
CALL(clEnqueueWaitForEvents, enqueue({"clEnqueueBarrierWithWaitList", 4}, {a[0], a[1], a[2]}, {"barrier"}))
CALL(clSetKernelArgSVMPointer, note_argument(a[0], a[1], a[2]), call(__func__, a[0], a[1], a[2]))
CALL(clReleaseCommandQueue, release(__func__, a[0]))
CALL(clReleaseContext, release(__func__, a[0]))
// These calls serve SYCL's unified shared memory.
COMMAND(clEnqueueMemcpyINTEL, 8, 1, "copy", a[2], a[3])
COMMAND(clEnqueueMemFillINTEL, 8, 0, "fill", a[1])
CALL(clSetKernelArgMemPointerINTEL, note_argument(a[0], a[1], a[2]), call(__func__, a[0], a[1], a[2]))
CALL(clMemBlockingFreeINTEL, release(__func__, a[0], a[1]))
MAP(clEnqueueMapImage)
#ifdef SYCL_LANGUAGE_VERSION
MAP(clEnqueueMapBuffer)
COMMAND(clEnqueueUnmapMemObject, 6, 0, "unmap", a[1])
#endif
// clang-format on

extern "C" {

void* clGetExtensionFunctionAddressForPlatform(Word of, const char* name) {
  void* real = call<void*>(__func__, of, name);
  if (!real || is_in_library) return real;
  for (auto* own : {clEnqueueMemcpyINTEL, clEnqueueMemFillINTEL, clSetKernelArgMemPointerINTEL,
                    clMemBlockingFreeINTEL}) {
    if (dlsym(RTLD_DEFAULT, name) != reinterpret_cast<void*>(own)) continue;
    platform = of;
    return reinterpret_cast<void*>(own);
  }
  return real;
}

int32_t clSetKernelArg(Word kernel, uint32_t index, size_t bytes, const Word* value) {
  const int32_t error = call(__func__, kernel, index, bytes, value);
  if (error == 0 && value && bytes == sizeof *value) note_argument(kernel, index, *value);
  return error;
}

int32_t clEnqueueNDRangeKernel(Word queue, Word kernel, uint32_t dimensions, Word offset,
                               Word global, Word local, Word length, Word list, Word event) {
  if (kernels_are("skipped")) return mark(queue, length, list, event, {"marker"});
  return noted(enqueue({__func__, 9},
                       {queue, kernel, dimensions, offset, global, local, length, list, event},
                       launch_of(kernel)),
               "launch", volume(global, dimensions));
}

int32_t clEnqueueTask(Word queue, Word kernel, Word length, Word list, Word event) {
  const size_t one = 1;
  return clEnqueueNDRangeKernel(queue, kernel, 1, 0, word(&one), word(&one), length, list, event);
}

int32_t clFinish(Word queue) {
  if (!is_in_library) schedule().run_those([&](Command& each) { return each.queue == queue; });
  return call(__func__, queue);
}

int32_t clWaitForEvents(uint32_t count, const Word* events) {
  if (!is_in_library && events)
    schedule().run_those(
        [&](Command& each) { return std::count(events, events + count, each.event) > 0; });
  return call(__func__, count, events);
}

/// Repeated polling counts as a wait, but a single query does not.
int32_t clGetEventInfo(Word event, uint32_t question, size_t room, Word answer, Word length) {
  constexpr int kPolls = 8;
  if (!is_in_library)
    schedule().run_those(
        [&](Command& each) { return each.event == event && ++each.polls > kPolls; });
  return call(__func__, event, question, room, answer, length);
}

/// A complete event's callback gets its own thread. Oclgrind would drop it, and PoCL would call it
/// on this thread, which may hold a lock that the callback needs.
int32_t clSetEventCallback(Word event, int32_t status, void (*callback)(Word, int32_t, Word),
                           Word data) {
  schedule().run_those([&](Command& each) { return each.event == event; });
  if (!callback || status_of(event) != 0) return call(__func__, event, status, callback, data);
  call("clRetainEvent", event);
  std::thread(callback, event, status, data).detach();
  return 0;
}

int32_t clBuildProgram(Word program, uint32_t count, Word devices, Word options, Word notify,
                       Word data) {
  constexpr int32_t kBuildFailure = -11;
  constexpr uint32_t kProgramDevices = 0x1163;
  constexpr uint32_t kBuildLog = 0x1183;
  const int32_t error = call(__func__, program, count, devices, options, notify, data);
  if (error != kBuildFailure) return error;
  static char log[1 << 18];
  call("clGetProgramBuildInfo", program, ask("clGetProgramInfo", program, kProgramDevices),
       kBuildLog, sizeof log - 1, log, Word{});
  append("kernel-errors", log);
  return error;
}
}
