// Stands between a program and OpenCL. The report `offload` gets a line for each launch, with its
// work-items, and for each copy between host and device, with its bytes. The report
// `kernel-errors` gets the log of kernels that do not compile.
//
// WARPMARK_KERNELS=late holds each kernel back for a moment, so that a missing wait or dependency
// shows as it would on a busy GPU. WARPMARK_KERNELS=skipped runs none.
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// OpenCL's handles are pointers. Without its header, this builds beside any SYCL compiler.
using Handle = void*;

namespace {

constexpr int32_t kBuildFailure = -11;
constexpr uint32_t kQueueContext = 0x1090;
constexpr uint32_t kProgramDevices = 0x1163;
constexpr uint32_t kBuildLog = 0x1183;
constexpr uint64_t kCopyHostPointer = 1 << 5;
constexpr unsigned kMostHeldBack = 32;

void* next(const char* name) {
  if (void* function = dlsym(RTLD_NEXT, name)) return function;
  // A SYCL runtime loads the library for itself only.
  return dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), name);
}

template <class Result = int32_t, class... Arguments>
Result call(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(next(name))(arguments...);
}

bool kernels_are(const char* mode) {
  const char* chosen = std::getenv("WARPMARK_KERNELS");
  return chosen && std::strcmp(chosen, mode) == 0;
}

void append(const char* name, const char* text) {
  const char* folder = std::getenv("WARPMARK_REPORTS");
  if (!folder) return;
  char path[512];
  std::snprintf(path, sizeof path, "%s/%s", folder, name);
  if (std::FILE* report = std::fopen(path, "a")) {
    std::fputs(text, report);
    std::fclose(report);
  }
}

int32_t noted(int32_t error, const char* what, size_t amount) {
  char line[64];
  std::snprintf(line, sizeof line, "%s %zu\n", what, amount);
  if (error == 0) append("offload", line);
  return error;
}

struct Gate {
  Handle event;
  unsigned microseconds;
};

void* open_later(void* data) {
  const Gate* gate = static_cast<Gate*>(data);
  usleep(gate->microseconds);
  call("clSetUserEventStatus", gate->event, int32_t{0});
  return nullptr;
}

/// An event that completes soon, or null. Every other one takes less time, so that a kernel
/// overtakes the one before it unless something orders them.
Handle late_event(Handle queue) {
  static Gate gates[kMostHeldBack];
  static unsigned count = 0;
  const unsigned number = __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
  if (!kernels_are("late") || number >= kMostHeldBack) return nullptr;
  Handle context = nullptr;
  call("clGetCommandQueueInfo", queue, kQueueContext, sizeof context, &context, Handle{});
  Gate& gate = gates[number];
  gate = {call<Handle>("clCreateUserEvent", context, Handle{}), number % 2 == 0 ? 60000U : 20000U};
  pthread_t thread;
  if (!gate.event || pthread_create(&thread, nullptr, open_later, &gate) != 0) return nullptr;
  pthread_detach(thread);
  return gate.event;
}

}  // namespace

extern "C" {

int32_t clEnqueueNDRangeKernel(Handle queue, Handle kernel, uint32_t dimensions,
                               const size_t* offset, const size_t* global, const size_t* local,
                               uint32_t waits, const Handle* awaited, Handle* event) {
  if (kernels_are("skipped"))
    return call("clEnqueueMarkerWithWaitList", queue, waits, waits ? awaited : nullptr, event);
  size_t work_items = 1;
  for (uint32_t i = 0; global && i < dimensions && i < 3; ++i) work_items *= global[i];
  Handle events[64];
  if (waits < 64 && (waits == 0 || awaited) && (events[waits] = late_event(queue))) {
    for (uint32_t i = 0; i < waits; ++i) events[i] = awaited[i];
    awaited = events;
    ++waits;
  }
  return noted(
      call(__func__, queue, kernel, dimensions, offset, global, local, waits, awaited, event),
      "launch", work_items);
}

int32_t clEnqueueTask(Handle queue, Handle kernel, uint32_t waits, const Handle* awaited,
                      Handle* event) {
  const size_t one = 1;
  return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, waits, awaited, event);
}

int32_t clBuildProgram(Handle program, uint32_t count, const Handle* devices, const char* options,
                       void (*notify)(Handle, void*), void* data) {
  const int32_t error = call(__func__, program, count, devices, options, notify, data);
  if (error != kBuildFailure) return error;
  static char log[1 << 18];
  Handle device = nullptr;
  call("clGetProgramInfo", program, kProgramDevices, sizeof device, &device, Handle{});
  call("clGetProgramBuildInfo", program, device, kBuildLog, sizeof log - 1, log, Handle{});
  append("kernel-errors", log);
  return error;
}

Handle clCreateBuffer(Handle context, uint64_t flags, size_t bytes, void* host, int32_t* error) {
  Handle buffer = call<Handle>(__func__, context, flags, bytes, host, error);
  if (buffer && (flags & kCopyHostPointer) != 0) noted(0, "copy", bytes);
  return buffer;
}

int32_t clEnqueueReadBuffer(Handle queue, Handle buffer, uint32_t blocks, size_t offset,
                            size_t bytes, void* host, uint32_t waits, const Handle* awaited,
                            Handle* event) {
  return noted(call(__func__, queue, buffer, blocks, offset, bytes, host, waits, awaited, event),
               "copy", bytes);
}

int32_t clEnqueueWriteBuffer(Handle queue, Handle buffer, uint32_t blocks, size_t offset,
                             size_t bytes, const void* host, uint32_t waits, const Handle* awaited,
                             Handle* event) {
  return noted(call(__func__, queue, buffer, blocks, offset, bytes, host, waits, awaited, event),
               "copy", bytes);
}
}
