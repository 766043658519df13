// Each scenario uploads ones, doubles them and fetches the twos. It has to get them exactly if it
// has all its waits; the first one for which that is not so ends the program.
#include <CL/cl.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

constexpr size_t kCount = 1024;
constexpr size_t kBytes = kCount * sizeof(int);

static cl_context context;
static cl_kernel kernel;
static cl_command_queue first, second, unordered;
static cl_mem buffer;
static std::vector<int> ones, result;

static cl_event upload(cl_command_queue queue, const int* from = ones.data()) {
  cl_event done;
  clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, kBytes, from, 0, nullptr, &done);
  return done;
}

static cl_event launch(cl_command_queue queue, cl_event after = nullptr, size_t from = 0,
                       size_t count = kCount) {
  cl_event done;
  const size_t group = 64;
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, &from, &count, &group, after ? 1 : 0,
                         after ? &after : nullptr, &done);
  return done;
}

static cl_event download(cl_command_queue queue, cl_bool blocks, cl_event after = nullptr) {
  cl_event done;
  clEnqueueReadBuffer(queue, buffer, blocks, 0, kBytes, result.data(), after ? 1 : 0,
                      after ? &after : nullptr, &done);
  return done;
}

static int* map(cl_mem which, cl_bool blocks, cl_map_flags flags) {
  return static_cast<int*>(
      clEnqueueMapBuffer(first, which, blocks, flags, 0, kBytes, 0, nullptr, nullptr, nullptr));
}

static void unmap(int* mapped) {
  clEnqueueUnmapMemObject(first, buffer, mapped, 0, nullptr, nullptr);
}

static bool is_complete(cl_event event) {
  cl_int status;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status == CL_COMPLETE;
}

template <class Body>
static void scenario(const char* name, bool is_right, Body body) {
  ones.assign(kCount, 1);
  result.assign(kCount, 0);
  buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, kBytes, nullptr, nullptr);
  body();
  if ((std::ranges::count(result, 2) == kCount) != is_right) {
    fprintf(stderr, "%s: the result is %s\n", name, is_right ? "wrong" : "right");
    exit(1);
  }
  for (cl_command_queue queue : {first, second, unordered}) clFinish(queue);
}

static void between_commands(bool waits) {
  const auto if_waits = [=](cl_event event) { return waits ? event : nullptr; };
  scenario("kernel after upload", waits,
           [&] { download(unordered, true, launch(unordered, if_waits(upload(unordered)))); });
  scenario("download after kernel", waits,
           [&] { download(unordered, true, if_waits(launch(unordered, upload(unordered)))); });
  scenario("barriers", waits, [&] {
    upload(unordered), clEnqueueBarrier(unordered), launch(unordered);
    if (waits) clEnqueueBarrierWithWaitList(unordered, 0, nullptr, nullptr);
    download(unordered, false), clFinish(unordered);
  });
  scenario("a marker", waits, [&] {
    cl_event marker;
    launch(unordered, upload(unordered)), clEnqueueMarker(unordered, &marker);
    download(unordered, true, if_waits(marker));
  });
  scenario("two queues", waits, [&] {
    const cl_event uploaded = upload(second);
    clFlush(second);
    launch(first, if_waits(uploaded)), download(first, false), clFinish(second), clFinish(first);
  });
  scenario("halves in two queues", waits, [&] {
    const cl_event uploaded = upload(first);
    launch(first, nullptr, 0, kCount / 2);
    download(first, true, if_waits(launch(second, uploaded, kCount / 2, kCount / 2)));
  });
}

static void with_the_host(bool waits) {
  scenario("the right queue is finished", waits, [&] {
    upload(first), launch(first), download(first, false), clFinish(waits ? first : second);
  });
  scenario("polls", waits, [&] {
    const cl_event done = download(first, false, launch(first, upload(first)));
    clFlush(first);
    while (!is_complete(done) && waits) continue;
  });
  scenario("the source is changed", waits, [&] {
    const cl_event uploaded = upload(first);
    if (waits) clWaitForEvents(1, &uploaded);
    ones.back() = 0;
    launch(first), download(first, true);
  });
  scenario("the source is freed", waits, [&] {
    {
      const std::vector<int> copy = ones;
      upload(first, copy.data());
      if (waits) clFinish(first);
    }
    launch(first), download(first, true);
  });
  scenario("a map is awaited", waits, [&] {
    upload(first), launch(first), clFinish(first);
    int* mapped = map(buffer, waits, CL_MAP_READ);
    std::copy_n(mapped, kCount, result.data());
    unmap(mapped);
  });
  scenario("a map is undone", waits, [&] {
    int* mapped = map(buffer, true, CL_MAP_WRITE_INVALIDATE_REGION);
    std::fill_n(mapped, kCount, 1);
    if (waits) unmap(mapped);
    launch(first), download(first, true);
  });
  scenario("the host's own memory is mapped", waits, [&] {
    buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kBytes, ones.data(), nullptr);
    launch(first), clFinish(first);
    if (waits && map(buffer, true, CL_MAP_READ) != ones.data()) return;
    result = ones;
  });
}

static void unusual_waits() {
  scenario("pinned memory", true, [] {
    int* pinned = map(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, kBytes, nullptr, nullptr),
                      true, CL_MAP_READ | CL_MAP_WRITE);
    std::fill_n(pinned, kCount, 1);
    upload(first, pinned), launch(first), download(first, true);
  });
  scenario("a callback", true, [] {
    static std::atomic<bool> is_done;
    clSetEventCallback(
        download(first, false, launch(first, upload(first))), CL_COMPLETE,
        [](cl_event, cl_int, void*) { is_done = true; }, nullptr);
    clFlush(first);
    while (!is_done) std::this_thread::yield();
  });
  scenario("another thread", true, [] {
    upload(first), launch(first), download(first, false);
    std::thread([] { clFinish(first); }).join();
  });
  scenario("a long queue", true, [] {
    for (int i = 0; i < 600; ++i) upload(first);
    launch(first), download(first, true);
  });
  // This one ends the holding back.
  scenario("an event of the program's", true, [] {
    const cl_event go = clCreateUserEvent(context, nullptr);
    upload(first), launch(first, go), download(first, false);
    clSetUserEventStatus(go, CL_COMPLETE), clFinish(first);
  });
}

int main() {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  first = clCreateCommandQueue(context, device, 0, nullptr);
  second = clCreateCommandQueue(context, device, 0, nullptr);
  unordered =
      clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
  const char* source = "kernel void twice(global int* data) { data[get_global_id(0)] *= 2; }";
  const cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  clBuildProgram(program, 1, &device, "", nullptr, nullptr);
  kernel = clCreateKernel(program, "twice", nullptr);
  for (const bool waits : {true, false}) between_commands(waits), with_the_host(waits);
  unusual_waits();
}
