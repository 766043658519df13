// Missing waits between streams and with the host, and programs that wait in unusual ways.
// Each case returns whether its result was right. Producers are slow, so that a card shows the fault.
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "../findings/cases.cuh"

constexpr int kCount = 32;
constexpr size_t kBytes = kCount * sizeof(int);

__device__ unsigned dawdle() {
  unsigned v = threadIdx.x;
#ifdef ON_CARD
  for (int round = 0; round < 2000000; ++round) v = v * 1664525u + 1013904223u;
#endif
  return v == 12345u;
}

__global__ void produce(int* a, int stride = 1) { a[threadIdx.x * stride] = 7 + dawdle(); }
__global__ void consume(const int* a, int* b) { b[threadIdx.x] = a[threadIdx.x] + 1; }
__global__ void consume_late(const int* a, int* b) { b[threadIdx.x] = a[threadIdx.x + dawdle()] + 1; }
__global__ void count(int* a) { atomicAdd(a, 1 + dawdle()); }
__global__ void hold_up(int* a) {
  if (dawdle()) *a = 0;
}
__global__ void produce_and_signal(int* a, volatile int* done) {
  a[0] = 7 + dawdle();
  __threadfence_system();
  *done = 1;
}
__constant__ int factor;
__global__ void scale_late(int* a) { a[threadIdx.x] = (&factor)[dawdle()]; }

// Two zeroed arrays on the device, a pinned and a managed one, two streams and an event.
struct Setting {
  explicit Setting(unsigned flags = cudaStreamDefault) {
    cudaMallocHost(&pinned, 2 * kBytes);
    cudaMallocManaged(&managed, 2 * kBytes);
    for (int i = 0; i < 2 * kCount; ++i) pinned[i] = managed[i] = 0;
    cudaStreamCreateWithFlags(&first, flags);
    cudaStreamCreateWithFlags(&second, flags);
    cudaEventCreate(&event);
    cudaDeviceSynchronize();
  }
  bool consumed() const { return finish() && b.front() == 8; }

  Buffer<int> a{2 * kCount, 0}, b{2 * kCount, 0};
  int *pinned = nullptr, *managed = nullptr;
  cudaStream_t first = nullptr, second = nullptr;
  cudaEvent_t event = nullptr;
};

CASE(two_streams) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.a);        // BUG two_streams
  consume<<<1, kCount, 0, s.second>>>(s.a, s.b);  // BUG two_streams
  return s.consumed();
}

CASE(event_between_streams) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.a);
  cudaEventRecord(s.event, s.first);
  cudaStreamWaitEvent(s.second, s.event);
  cudaEventRecord(s.event, s.second);
  consume<<<1, kCount, 0, s.second>>>(s.a, s.b);
  return s.consumed();
}

CASE(event_never_recorded) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.a);  // BUG event_never_recorded
  cudaStreamWaitEvent(s.second, s.event);
  cudaEventRecord(s.event, s.first);
  consume<<<1, kCount, 0, s.second>>>(s.a, s.b);  // BUG event_never_recorded
  return s.consumed();
}

CASE(event_too_early) {
  Setting s;
  cudaEventRecord(s.event, s.first);
  produce<<<1, kCount, 0, s.first>>>(s.a);  // BUG event_too_early
  cudaStreamWaitEvent(s.second, s.event);
  consume<<<1, kCount, 0, s.second>>>(s.a, s.b);  // BUG event_too_early
  return s.consumed();
}

CASE(event_recorded_again) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.a);  // BUG event_recorded_again
  cudaEventRecord(s.event, s.first);
  cudaEventRecord(s.event, s.second);
  cudaStreamWaitEvent(s.second, s.event);
  consume<<<1, kCount, 0, s.second>>>(s.a, s.b);  // BUG event_recorded_again
  return s.consumed();
}

CASE(default_stream_orders) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.a);
  cudaEventRecord(s.event);
  consume<<<1, kCount, 0, s.second>>>(s.a, s.b);
  return s.b.front() == 8;
}

CASE(after_non_blocking_stream) {
  Setting s(cudaStreamNonBlocking);
  produce<<<1, kCount, 0, s.first>>>(s.a);  // BUG after_non_blocking_stream
  int first = 0;
  cudaMemcpy(&first, s.a, sizeof first, cudaMemcpyDeviceToHost);  // BUG after_non_blocking_stream
  return first == 7;
}

CASE(fill_does_not_block) {
  Setting s(cudaStreamNonBlocking);
  hold_up<<<1, 1>>>(s.a);
  cudaMemset(s.b, 0, kBytes);                    // BUG fill_does_not_block
  consume<<<1, kCount, 0, s.first>>>(s.pinned, s.b);  // BUG fill_does_not_block
  return finish() && s.b.front() == 1;
}

CASE(device_copy_does_not_block) {
  Setting s(cudaStreamNonBlocking);
  produce<<<1, kCount>>>(s.a + kCount);
  cudaMemcpy(s.a, s.a + kCount, kBytes, cudaMemcpyDeviceToDevice);  // BUG device_copy_does_not_block
  consume<<<1, kCount, 0, s.first>>>(s.a, s.b);                     // BUG device_copy_does_not_block
  return s.consumed();
}

CASE(blocking_calls_order) {
  Setting s(cudaStreamNonBlocking);
  produce<<<1, kCount>>>(s.managed);
  cudaMemcpy(s.pinned, s.managed, kBytes, cudaMemcpyDefault);
  consume<<<1, kCount, 0, s.first>>>(s.pinned, s.b);
  int first = 0;
  cudaMemcpyAsync(&first, s.b, sizeof first, cudaMemcpyDeviceToHost, s.first);
  return first == 8 && (s.pinned[0] = s.managed[0]) == 7;
}

CASE(pageable_upload_in_other_stream) {
  Setting s;
  std::vector<int> sevens(kCount, 7);
  hold_up<<<1, 1, 0, s.first>>>(s.b + kCount);
  cudaMemcpyAsync(s.a, sevens.data(), kBytes, cudaMemcpyDefault, s.first);  // BUG pageable_upload_in_other_stream
  consume<<<1, kCount, 0, s.second>>>(s.a, s.b);  // BUG pageable_upload_in_other_stream
  return s.consumed();
}

CASE(per_thread_streams) {
  Setting s;
  std::thread([&] {
    produce<<<1, kCount, 0, cudaStreamPerThread>>>(s.a);  // BUG per_thread_streams
    std::thread([&] {
      consume<<<1, kCount, 0, cudaStreamPerThread>>>(s.a, s.b);  // BUG per_thread_streams
    }).join();
  }).join();
  return s.consumed();
}

CASE(query_until_done) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.managed);
  while (cudaStreamQuery(s.first) == cudaErrorNotReady) {
  }
  consume<<<1, kCount, 0, s.second>>>(s.managed, s.pinned);
  cudaEventRecord(s.event, s.second);
  while (cudaEventQuery(s.event) == cudaErrorNotReady) {
  }
  return s.pinned[0] == 8;
}

CASE(query_once) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.managed);  // BUG query_once
  cudaStreamQuery(s.first);
  return s.managed[0] == 7;  // BUG query_once
}

CASE(disjoint_pieces) {
  Setting s;
  const cudaStream_t streams[] = {s.first, s.second};
  for (int piece = 0; piece < 2; ++piece) {
    const int at = piece * kCount;
    for (int i = 0; i < kCount; ++i) s.pinned[at + i] = 7;
    cudaMemcpyAsync(s.a + at, s.pinned + at, kBytes, cudaMemcpyDefault, streams[piece]);
    consume<<<1, kCount, 0, streams[piece]>>>(s.a + at, s.b + at);
    cudaMemcpyAsync(s.pinned + at, s.b + at, kBytes, cudaMemcpyDefault, streams[piece]);
  }
  cudaStreamSynchronize(s.first);
  const int first = s.pinned[kCount - 1];
  cudaStreamSynchronize(s.second);
  return first == 8 && s.pinned[kCount] == 8;
}

CASE(interleaved_pieces) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.a, 2);
  produce<<<1, kCount, 0, s.second>>>(s.a + 1, 2);
  cudaMemcpy2DAsync(s.pinned, 8, s.a, 8, 4, kCount, cudaMemcpyDefault, s.first);
  cudaMemcpy2DAsync(s.pinned + 1, 8, s.a + 1, 8, 4, kCount, cudaMemcpyDefault, s.second);
  return finish() && s.pinned[0] + s.pinned[1] == 14;
}

CASE(pieces_overlap) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.a);                     // BUG pieces_overlap
  consume<<<1, kCount, 0, s.second>>>(s.a + kCount - 1, s.b);  // BUG pieces_overlap
  return s.consumed();
}

CASE(atomics_and_reads_in_two_streams) {
  Setting s;
  count<<<1, kCount, 0, s.first>>>(s.a);
  count<<<1, kCount, 0, s.second>>>(s.a);
  consume<<<1, kCount, 0, s.first>>>(s.pinned, s.b);
  consume<<<1, kCount, 0, s.second>>>(s.pinned, s.b + kCount);
  return s.pinned[0] == 0 && s.a.front() == 2 * kCount;
}

CASE(constant_set_again) {
  Setting s;
  s.pinned[0] = 8;
  cudaMemcpyToSymbol(factor, s.pinned, sizeof factor);
  scale_late<<<1, kCount, 0, s.first>>>(s.b);  // BUG constant_set_again
  cudaMemcpyToSymbolAsync(factor, s.pinned + 1, 4, 0, cudaMemcpyDefault, s.second);  // BUG constant_set_again
  return s.consumed();
}

CASE(download_read_early) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.a);
  cudaMemcpyAsync(s.pinned, s.a, kBytes, cudaMemcpyDefault, s.first);  // BUG download_read_early
  return s.pinned[5] == 7;                                             // BUG download_read_early
}

CASE(one_of_two_awaited) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.pinned);
  cudaStreamSynchronize(s.first);
  produce<<<1, kCount, 0, s.second>>>(s.pinned + kCount);  // BUG one_of_two_awaited
  cudaStreamSynchronize(s.first);
  int sum = 0;
  for (int i = 0; i < 2 * kCount; ++i) sum += s.pinned[i];  // BUG one_of_two_awaited
  return sum == 14 * kCount;
}

CASE(managed_sum_read_early) {
  Setting s;
  count<<<1, kCount>>>(s.managed);  // BUG managed_sum_read_early
  return *s.managed == kCount;      // BUG managed_sum_read_early
}

CASE(source_refilled) {
  Setting s;
  s.pinned[0] = 8;
  hold_up<<<1, 1, 0, s.first>>>(s.a);
  cudaMemcpyAsync(s.b, s.pinned, kBytes, cudaMemcpyDefault, s.first);  // BUG source_refilled
  s.pinned[0] = 9;                                                     // BUG source_refilled
  return s.consumed();
}

CASE(source_refilled_from_file) {
  Setting s;
  s.pinned[0] = 8;
  std::FILE* zeros = std::fopen("/dev/zero", "rb");
  std::setvbuf(zeros, nullptr, _IONBF, 0);
  hold_up<<<1, 1, 0, s.first>>>(s.a);
  cudaMemcpyAsync(s.b, s.pinned, kBytes, cudaMemcpyDefault, s.first);  // BUG source_refilled_from_file
  const size_t got = std::fread(s.pinned, 1, kBytes, zeros);           // BUG source_refilled_from_file
  return got == kBytes && s.consumed();
}

CASE(next_piece_from_file) {
  Setting s;
  s.pinned[0] = 8;
  std::FILE* zeros = std::fopen("/dev/zero", "rb");
  std::setvbuf(zeros, nullptr, _IONBF, 0);
  cudaMemcpyAsync(s.b, s.pinned, kBytes, cudaMemcpyDefault, s.first);
  return std::fread(s.pinned + kCount, 1, kBytes, zeros) == kBytes && s.consumed();
}

constexpr size_t kManyBytes = 1 << 16;

CASE(registered_read_early) {
  Setting s;
  std::vector<int> host(kManyBytes / sizeof(int));
  const Buffer<int> device(host);
  cudaHostRegister(host.data(), kManyBytes, 0);
  produce<<<1, kCount, 0, s.first>>>(device);
  cudaMemcpyAsync(host.data(), device, kManyBytes, cudaMemcpyDefault, s.first);  // BUG registered_read_early
  int sum = 0;
  for (size_t i = 0; i < kManyBytes / sizeof(int); ++i) sum += host.data()[i];  // BUG registered_read_early
  return finish() && cudaHostUnregister(host.data()) == cudaSuccess && sum == 7 * kCount;
}

CASE(registered_source_freed) {
  Setting s;
  int* host = static_cast<int*>(std::malloc(kBytes));
  host[0] = 8;
  cudaHostRegister(host, kBytes, 0);
  hold_up<<<1, 1, 0, s.first>>>(s.a);
  cudaMemcpyAsync(s.b, host, kBytes, cudaMemcpyDefault, s.first);  // BUG registered_source_freed
  std::free(host);                                                 // BUG registered_source_freed
  return s.consumed();
}

CASE(registered_in_order) {
  Setting s;
  std::vector<int> host(kManyBytes / sizeof(int), 7);
  const Buffer<int> device(host.size());
  cudaHostRegister(host.data(), kManyBytes, cudaHostRegisterMapped);
  cudaMemcpyAsync(device, host.data(), kManyBytes, cudaMemcpyDefault, s.first);
  consume<<<1, kCount, 0, s.first>>>(device, host.data() + 4096);
  cudaMemcpyAsync(s.b, host.data() + 4096, kManyBytes / 512, cudaMemcpyDefault, s.first);
  cudaMemcpyAsync(host.data(), device, kManyBytes, cudaMemcpyDefault, s.first);
  cudaStreamSynchronize(s.first);
  return host[8192] == 7 && cudaHostUnregister(host.data()) == cudaSuccess && s.consumed();
}

CASE(freeing_waits) {
  Setting s(cudaStreamNonBlocking);
  s.pinned[0] = 7;
  consume_late<<<1, kCount, 0, s.first>>>(s.pinned, s.managed);
  cudaFreeHost(s.pinned);
  const int first = s.managed[0];
  {
    const Buffer<int> spare(kCount);
    produce<<<1, kCount, 0, s.second>>>(s.managed);
  }
  return first == 8 && s.managed[0] == 7;
}

CASE(host_polls_a_flag) {
  Setting s;
  volatile int* done = s.pinned + kCount;
  produce_and_signal<<<1, 1, 0, s.first>>>(s.pinned, done);
  while (*done == 0) {
  }
  return s.pinned[0] == 7;
}

static void add_one(void* data) { ++*static_cast<int*>(data); }  // BUG host_function_too_soon
static void set_seven(void* data) {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  *static_cast<int*>(data) = 7;  // BUG host_function_not_awaited
}

CASE(host_function_in_order) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.pinned);
  cudaLaunchHostFunc(s.first, add_one, s.pinned);
  cudaMemcpyAsync(s.b, s.pinned, kBytes, cudaMemcpyDefault, s.first);
  static std::atomic<bool> done;
  cudaLaunchHostFunc(s.first, [](void*) { done = true; }, nullptr);
  while (!done) {
  }
  s.pinned[0] = 9;
  return s.consumed();
}

CASE(host_function_too_soon) {
  Setting s;
  produce<<<1, kCount, 0, s.first>>>(s.pinned);  // BUG host_function_too_soon
  cudaLaunchHostFunc(s.second, add_one, s.pinned);
  return finish() && s.pinned[0] == 8;
}

CASE(host_function_not_awaited) {
  Setting s;
  cudaLaunchHostFunc(s.first, set_seven, s.pinned);
  consume<<<1, kCount, 0, s.second>>>(s.pinned, s.b);  // BUG host_function_not_awaited
  return s.consumed();
}

// Captures a fork, whose branch waits for the producer or does not.
static cudaGraphExec_t fork(const Setting& s, bool waits) {
  cudaStreamBeginCapture(s.first, cudaStreamCaptureModeGlobal);
  cudaEventRecord(s.event, s.first);
  produce<<<1, kCount, 0, s.first>>>(s.a);  // BUG graph_lacks_an_edge
  if (waits) cudaEventRecord(s.event, s.first);
  cudaStreamWaitEvent(s.second, s.event);
  consume<<<1, kCount, 0, s.second>>>(s.a, s.b);  // BUG graph_lacks_an_edge
  cudaEventRecord(s.event, s.second);
  cudaMemsetAsync(s.a + kCount, 0, kBytes, s.first);
  cudaStreamWaitEvent(s.first, s.event);
  cudaGraph_t graph = nullptr;
  cudaStreamEndCapture(s.first, &graph);
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph, 0);
  return executable;
}

CASE(graph_lacks_an_edge) {
  Setting s;
  cudaGraphLaunch(fork(s, false), s.first);
  return s.consumed();
}

CASE(graph_follows_its_last_launch) {
  Setting s;
  const cudaGraphExec_t graph = fork(s, true);
  for (int launch = 0; launch < 4; ++launch) cudaGraphLaunch(graph, launch % 2 ? s.first : s.second);
  return s.consumed();
}

CASE(freed_in_other_stream) {
  Setting s;
  int *scratch = nullptr, *next = nullptr;
  cudaMallocAsync(&scratch, kBytes, s.second);
  produce<<<1, kCount, 0, s.second>>>(scratch);
  cudaStreamSynchronize(s.second);
  consume_late<<<1, kCount, 0, s.first>>>(scratch, s.b);  // BUG freed_in_other_stream
  cudaFreeAsync(scratch, s.second);                       // BUG freed_in_other_stream
  cudaMallocAsync(&next, kBytes, s.second);
  cudaMemsetAsync(next, 0, kBytes, s.second);
  return s.consumed();
}

CASE(used_before_its_allocation) {
  Setting s;
  int *scratch = nullptr, *earlier = nullptr;
  cudaMallocAsync(&earlier, kBytes, s.first);
  produce<<<1, kCount, 0, s.first>>>(earlier);
  cudaFreeAsync(earlier, s.first);
  cudaMallocAsync(&scratch, kBytes, s.first);     // BUG used_before_its_allocation
  cudaMemsetAsync(scratch, 0, kBytes, s.second);  // BUG used_before_its_allocation
  finish();
  consume<<<1, kCount>>>(scratch, s.b);
  return s.b.front() == 1;
}

CASE(allocated_in_order) {
  Setting s;
  int* scratch = nullptr;
  cudaMallocAsync(&scratch, kBytes, s.first);
  produce<<<1, kCount, 0, s.first>>>(scratch);
  cudaEventRecord(s.event, s.first);
  cudaStreamWaitEvent(s.second, s.event);
  consume<<<1, kCount, 0, s.second>>>(scratch, s.b);
  cudaFreeAsync(scratch, s.second);
  return s.consumed();
}

CASE(past_the_host_array) {
  Setting s;
  std::vector<int> host(2 * kCount - 1, 8);
  cudaMemcpy(s.b + kCount, &host[kCount], kBytes, cudaMemcpyDefault);  // BUG past_the_host_array
  return s.b.all().back() == 8;
}

CASE(past_the_symbol) {
  Setting s;
  s.pinned[0] = 8;
  cudaMemcpyToSymbol(factor, s.pinned, kBytes);  // BUG past_the_symbol
  scale_late<<<1, kCount>>>(s.b);
  return s.consumed();
}
