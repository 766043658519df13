#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

// Prints what rows, pools, streams, graphs and the limits of a launch do, and their error codes.
#define SHOW(call) show(#call, (call))
#define TELL(value) std::printf("%s = %lld\n", #value, static_cast<long long>(value))

static void show(const char* what, cudaError_t error) {
  std::printf("%s -> %s\n", what, cudaGetErrorName(error));
  cudaGetLastError();
}

__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }
__global__ void increment(int* data) { ++data[threadIdx.x]; }
__global__ void busy(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}
__global__ void staged(int* result, int last) {
  __shared__ int fixed[256];
  extern __shared__ int more[];
  fixed[threadIdx.x] = more[last - threadIdx.x] = last;
  __syncthreads();
  *result = fixed[0] + more[last];
}
/// Keeps so many values alive that a block of 1,024 threads has too few registers.
__global__ void hungry(float* data, int rounds) {
  float values[80];
#pragma unroll
  for (int i = 0; i < 80; ++i) values[i] = data[i];
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 80; ++i) values[i] = values[i] * values[(i + 7) % 80] + 1;
  }
#pragma unroll
  for (int i = 0; i < 80 && rounds > 0; ++i) data[i] = values[i];
}

constexpr long long kLong = 20'000'000;
static int* number;

static int taken_number() {
  cudaDeviceSynchronize();
  const int value = *number;
  *number = 0;
  return value;
}

static void append_on_host(void* digit) { *number = *number * 10 + *static_cast<int*>(digit); }

static unsigned checksum(const std::vector<unsigned char>& bytes) {
  unsigned sum = 0;
  for (const unsigned char byte : bytes) sum = sum * 31 + byte;
  return sum;
}

static void rows() {
  std::vector<unsigned char> in(40 * 8 * 4), out(in.size());
  for (size_t i = 0; i < in.size(); ++i) in[i] = i * 7;
  char *flat, *other;
  size_t pitch = 0;
  SHOW(cudaMallocPitch(&flat, &pitch, 513, 1));
  TELL(pitch);
  cudaFree(flat);
  SHOW(cudaMallocPitch(&flat, &pitch, 33, 8));
  SHOW(cudaMallocPitch(&other, &pitch, 33, 8));
  TELL(pitch);
  SHOW(cudaMemset2D(other, pitch, 9, 33, 8));
  SHOW(cudaMemcpy2D(flat, pitch, in.data(), 40, 33, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DAsync(other + 1, pitch, flat + pitch, pitch, 20, 7, cudaMemcpyDefault));
  SHOW(cudaMemcpy2D(out.data(), 50, other, pitch, 33, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(&out[500], 9, in.data(), 11, 5, 6, cudaMemcpyHostToHost));
  TELL(checksum(out));
  SHOW(cudaMemcpy2D(flat, 16, in.data(), 40, 33, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(flat, pitch, in.data(), 16, 33, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(flat, 16, in.data(), 16, 33, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(flat, pitch, in.data(), 40, 33, 9, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(flat, pitch, in.data(), 40, 0, 9, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(flat, 16, 0, 33, 8));
  SHOW(cudaMemset2D(flat, pitch, 0, 33, 9));

  cudaMemcpy3DParms up{};
  SHOW(cudaMalloc3D(&up.dstPtr, {40, 8, 4}));
  SHOW(cudaMemset3D(up.dstPtr, 3, {40, 8, 4}));
  up.srcPtr = {in.data(), 40, 40, 8};
  up.srcPos = {3, 1, 0};
  up.dstPos = {1, 2, 1};
  up.extent = {30, 5, 3};
  up.kind = cudaMemcpyHostToDevice;
  SHOW(cudaMemcpy3D(&up));
  cudaMemcpy3DParms down{};
  down.srcPtr = up.dstPtr;
  down.dstPtr = {out.data(), 40, 40, 8};
  down.extent = {40, 8, 4};
  down.kind = cudaMemcpyDeviceToHost;
  SHOW(cudaMemcpy3D(&down));
  TELL(checksum(out));
  down.extent = {41, 8, 4};
  SHOW(cudaMemcpy3D(&down));
  down.extent = {40, 9, 2};
  SHOW(cudaMemcpy3D(&down));
  down.extent = {40, 8, 5};
  SHOW(cudaMemcpy3D(&down));
}

static void registered() {
  std::vector<int> host(3000, 5);
  int* mapped = nullptr;
  SHOW(cudaHostGetDevicePointer(&mapped, &host[1], 0));
  SHOW(cudaHostRegister(&host[1], 2000 * sizeof(int), cudaHostRegisterMapped));
  SHOW(cudaHostGetDevicePointer(&mapped, &host[1], 0));
  increment<<<1, 4>>>(mapped);
  cudaDeviceSynchronize();
  host[2] = 70;
  increment<<<1, 2>>>(&host[2]);
  SHOW(cudaMemset(mapped + 3, 0, sizeof(int)));
  SHOW(cudaDeviceSynchronize());
  std::printf("%d %d %d %d %d %d\n", host[0], host[1], host[2], host[3], host[4], host[5]);
  SHOW(cudaHostUnregister(&host[1]));
}

static unsigned long long figure_of(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  unsigned long long figure = 0;
  cudaMemPoolGetAttribute(pool, attribute, &figure);
  return figure;
}

static void pools(cudaStream_t stream) {
  cudaMemPool_t pool;
  unsigned long long threshold = ~0ULL;
  void *first, *second;
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  SHOW(cudaMallocAsync(&first, 4096, stream));
  SHOW(cudaMallocFromPoolAsync(&second, 8192, pool, stream));
  busy<<<1, 1, 0, stream>>>(kLong);
  SHOW(cudaFreeAsync(first, stream));
  SHOW(cudaStreamQuery(stream));
  cudaStreamSynchronize(stream);
  TELL(figure_of(pool, cudaMemPoolAttrUsedMemCurrent));
  TELL(figure_of(pool, cudaMemPoolAttrUsedMemHigh));
  SHOW(cudaFree(second));
  cudaDeviceSynchronize();
  TELL(figure_of(pool, cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaMemPoolTrimTo(pool, 0));
  TELL(figure_of(pool, cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaMemPoolDestroy(pool));
}

/// How many long kernels would have run, one after another, in the time that the work took.
template <class Work>
static int lengths_of(Work work) {
  cudaEvent_t events[3];
  for (cudaEvent_t& event : events) cudaEventCreate(&event);
  cudaEventRecord(events[0]);
  busy<<<1, 1>>>(kLong);
  cudaEventRecord(events[1]);
  work();
  cudaEventRecord(events[2]);
  cudaDeviceSynchronize();
  float one = 0, all = 0;
  cudaEventElapsedTime(&one, events[0], events[1]);
  cudaEventElapsedTime(&all, events[1], events[2]);
  return static_cast<int>(all / one + 0.5F);
}

static void streams(cudaStream_t a, cudaStream_t b) {
  int least = 1, greatest = 1, priority = 1;
  unsigned flags = 0;
  cudaStream_t urgent;
  cudaDeviceGetStreamPriorityRange(&least, &greatest);
  cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking, -99);
  cudaStreamGetPriority(urgent, &priority);
  cudaStreamGetFlags(urgent, &flags);
  std::printf("priorities %d to %d, given %d, flags %u\n", least, greatest, priority, flags);
  SHOW(cudaStreamCreateWithFlags(&urgent, 6));

  const auto in_streams = [](std::vector<cudaStream_t> list) {
    return lengths_of([&] {
      for (cudaStream_t stream : list) busy<<<1, 1, 0, stream>>>(kLong);
    });
  };
  TELL(in_streams({a, a, b, b}));
  TELL(in_streams({a, nullptr, b}));
  TELL(in_streams({a, cudaStreamPerThread, b}));

  int digit = 2;
  busy<<<1, 1, 0, a>>>(kLong);
  append<<<1, 1, 0, a>>>(number, 1);
  SHOW(cudaLaunchHostFunc(a, append_on_host, &digit));
  append<<<1, 1, 0, a>>>(number, 3);
  SHOW(cudaStreamAddCallback(
      a, [](cudaStream_t, cudaError_t error, void*) { *number = *number * 10 + 4 + error; },
      nullptr, 0));
  SHOW(cudaStreamQuery(a));
  TELL(taken_number());

  int* managed;
  cudaMallocManaged(&managed, 64, cudaMemAttachHost);
  SHOW(cudaStreamAttachMemAsync(a, managed));
  SHOW(cudaStreamAttachMemAsync(a, number));
}

static size_t nodes_in(cudaGraph_t graph) {
  size_t count = 0;
  cudaGraphGetNodes(graph, nullptr, &count);
  return count;
}

static cudaError_t add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
#if CUDART_VERSION >= 13000
  return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
  return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

static int result_of(cudaGraphExec_t executable) {
  cudaGraphLaunch(executable, nullptr);
  return taken_number();
}

static void built_graphs() {
  cudaGraph_t graph, child, clone;
  cudaGraphNode_t first, second, third, nested, empty, found;
  cudaGraphExec_t executable, other;
  cudaGraphCreate(&graph, 0);
  cudaGraphCreate(&child, 0);
  int digit = 3, host_digit = 2;
  void* arguments[] = {&number, &digit};
  const cudaKernelNodeParams kernel{reinterpret_cast<void*>(append), 1, 1, 0, arguments};
  const cudaHostNodeParams host{append_on_host, &host_digit};
  SHOW(cudaGraphAddKernelNode(&third, graph, nullptr, 0, &kernel));
  digit = 1;
  cudaGraphAddKernelNode(&first, graph, nullptr, 0, &kernel);
  SHOW(cudaGraphAddHostNode(&second, graph, &first, 1, &host));
  SHOW(add_edge(graph, second, third));
  SHOW(add_edge(graph, second, third));
  SHOW(cudaGraphAddEmptyNode(&empty, child, &third, 1));
  SHOW(cudaGraphAddEmptyNode(&empty, graph, &third, 1));
  digit = 4;
  cudaGraphAddKernelNode(&nested, child, nullptr, 0, &kernel);
  SHOW(cudaGraphAddChildGraphNode(&nested, graph, &empty, 1, child));
  cudaGraphDestroy(child);
  TELL(nodes_in(graph));
  SHOW(cudaGraphInstantiate(&executable, graph, 0));
  TELL(result_of(executable));

  digit = 7;
  SHOW(cudaGraphExecKernelNodeSetParams(executable, first, &kernel));
  SHOW(cudaGraphExecKernelNodeSetParams(executable, second, &kernel));
  SHOW(cudaGraphNodeSetEnabled(executable, third, 0));
  TELL(result_of(executable));
  cudaGraphNodeSetEnabled(executable, third, 1);
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphNodeFindInClone(&found, third, clone));
  SHOW(cudaGraphKernelNodeSetParams(found, &kernel));
  cudaKernelNodeParams read{};
  SHOW(cudaGraphKernelNodeGetParams(found, &read));
  TELL(*static_cast<int*>(read.kernelParams[1]));
  cudaGraphExecUpdateResultInfo update;
  SHOW(cudaGraphExecUpdate(executable, clone, &update));
  TELL(result_of(executable));
  SHOW(cudaGraphDestroyNode(found));
  SHOW(cudaGraphExecUpdate(executable, clone, &update));
  TELL(update.result);
  SHOW(add_edge(graph, nested, first));
  SHOW(cudaGraphInstantiate(&other, graph, 0));
  SHOW(cudaGraphExecDestroy(executable));
}

static void graph_memory(cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphNode_t allocate, set, copy;
  cudaGraphExec_t executable;
  cudaGraphCreate(&graph, 0);
  cudaMemAllocNodeParams memory{};
  memory.poolProps.allocType = cudaMemAllocationTypePinned;
  memory.poolProps.location = {cudaMemLocationTypeDevice, 0};
  memory.bytesize = 64;
  SHOW(cudaGraphAddMemAllocNode(&allocate, graph, nullptr, 0, &memory));
  const cudaMemsetParams fill{memory.dptr, 0, 0x0102, 2, 32, 1};
  SHOW(cudaGraphAddMemsetNode(&set, graph, &allocate, 1, &fill));
  SHOW(cudaGraphAddMemcpyNode1D(&copy, graph, &set, 1, number, memory.dptr, 4, cudaMemcpyDefault));
  cudaGraphInstantiate(&executable, graph, 0);
  TELL(result_of(executable));
  SHOW(cudaGraphLaunch(executable, nullptr));
  SHOW(cudaFree(memory.dptr));
  cudaGraphExecDestroy(executable);

  void* scratch;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cudaMallocAsync(&scratch, 4, stream));
  cudaMemsetAsync(scratch, 1, 4, stream);
  cudaMemcpyAsync(number, scratch, 4, cudaMemcpyDefault, stream);
  SHOW(cudaFreeAsync(scratch, stream));
  cudaStreamEndCapture(stream, &graph);
  TELL(nodes_in(graph));
  cudaGraphInstantiate(&executable, graph, 0);
  TELL(result_of(executable) + result_of(executable));
}

static cudaError_t prefetch(void* pointer, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(pointer, 64, {cudaMemLocationTypeDevice, 0}, 0, stream);
#else
  return cudaMemPrefetchAsync(pointer, 64, 0, stream);
#endif
}

static void captured_graphs(cudaStream_t a, cudaStream_t b) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaEvent_t fork, join;
  cudaEventCreate(&fork);
  cudaEventCreate(&join);
  int digit = 2;
  void* pointer;
  const auto begin = [&] {
    cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
    append<<<1, 1, 0, a>>>(number, 1);
    cudaEventRecord(fork, a);
    cudaStreamWaitEvent(b, fork);
    busy<<<1, 1, 0, a>>>(kLong);
    busy<<<1, 1, 0, b>>>(kLong);
  };
  begin();
  cudaLaunchHostFunc(b, append_on_host, &digit);
  cudaEventRecord(join, b);
  cudaStreamWaitEvent(a, join);
  append<<<1, 1, 0, a>>>(number, 3);
  SHOW(cudaStreamEndCapture(a, &graph));
  TELL(nodes_in(graph));
  TELL(taken_number());
  cudaGraphInstantiate(&executable, graph, 0);
  TELL(result_of(executable));
  TELL(lengths_of([&] { cudaGraphLaunch(executable, a); }));
  TELL(taken_number());

#define SHOW_IN_CAPTURE(call) (begin(), SHOW(call), SHOW(cudaStreamEndCapture(a, &graph)))
  SHOW_IN_CAPTURE(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  SHOW_IN_CAPTURE(cudaStreamSynchronize(a));
  SHOW_IN_CAPTURE(cudaDeviceSynchronize());
  SHOW_IN_CAPTURE(cudaEventSynchronize(fork));
  SHOW_IN_CAPTURE(cudaGraphLaunch(executable, a));
  SHOW_IN_CAPTURE(cudaFree(nullptr));
  cudaMallocManaged(&pointer, 64);
  SHOW_IN_CAPTURE(prefetch(pointer, a));
  cudaEventRecord(join, b);
  SHOW_IN_CAPTURE(cudaStreamWaitEvent(a, join));
  SHOW_IN_CAPTURE(cudaMalloc(&pointer, 8));
  SHOW_IN_CAPTURE(cudaMemcpy(number, &digit, 4, cudaMemcpyHostToDevice));
  SHOW_IN_CAPTURE((busy<<<1, 1>>>(0), cudaPeekAtLastError()));
  SHOW(cudaStreamEndCapture(a, &graph));
  SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
}

#if CUDART_VERSION >= 12030
__global__ void count_to(int* value, int end, cudaGraphConditionalHandle goes_on) {
  cudaGraphSetConditional(goes_on, ++*value < end);
}

static int counted_by_a_loop_node() {
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  cudaGraphCreate(&graph, 0);
  cudaGraphNodeParams loop{cudaGraphNodeTypeConditional};
  cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, cudaGraphCondAssignDefault);
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
#if CUDART_VERSION >= 13000
  cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop);
#else
  cudaGraphAddNode(&node, graph, nullptr, 0, &loop);
#endif
  int end = 6;
  void* arguments[] = {&number, &end, &loop.conditional.handle};
  const cudaKernelNodeParams kernel{reinterpret_cast<void*>(count_to), 1, 1, 0, arguments};
  cudaGraphAddKernelNode(&node, loop.conditional.phGraph_out[0], nullptr, 0, &kernel);
  cudaGraphInstantiate(&executable, graph, 0);
  return result_of(executable) + result_of(executable);
}
#endif

template <class Kernel>
static int blocks_of(Kernel kernel, int threads, size_t shared_bytes) {
  int blocks = -1;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes);
  return blocks;
}

static void resources() {
  constexpr auto kOptIn = cudaFuncAttributeMaxDynamicSharedMemorySize;
  const auto stage = [](int bytes) {
    staged<<<1, 1, bytes>>>(number, bytes / 4 - 1);
    return cudaPeekAtLastError();
  };
  SHOW(stage(47 << 10));
  SHOW(stage(48 << 10));
  TELL(blocks_of(staged, 32, 64 << 10));
  SHOW(cudaFuncSetAttribute(staged, kOptIn, 227 << 10));
  SHOW(cudaFuncSetAttribute(staged, kOptIn, 226 << 10));
  SHOW(cudaFuncSetAttribute(staged, kOptIn, 64 << 10));
  TELL(blocks_of(staged, 32, 64 << 10));
  SHOW(stage(64 << 10));
  SHOW(stage(65 << 10));
  TELL(taken_number());

  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, hungry);
  const int most = attributes.maxThreadsPerBlock;
  // The count itself depends on the compiler's version.
  const int warps = 16384 / ((attributes.numRegs + 7) / 8 * 256) * 4;
  TELL(attributes.numRegs > 80);
  TELL(most == warps * 32);
  for (const int threads : {32, 96, 100, 256, 1024})
    TELL(blocks_of(hungry, threads, 0) == warps / ((threads + 31) / 32));
  float* data;
  cudaMalloc(&data, 80 * sizeof(float));
  cudaMemset(data, 0, 80 * sizeof(float));
  SHOW((hungry<<<1, most>>>(data, 0), cudaPeekAtLastError()));
  SHOW((hungry<<<1, most + 1>>>(data, 0), cudaPeekAtLastError()));

  size_t limit = 0;
  cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize);
  TELL(limit);
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  cudaDeviceGetLimit(&limit, cudaLimitStackSize);
  TELL(limit);
  SHOW(cudaDeviceGetLimit(&limit, cudaLimit(99)));
  for (const int code : {12, 701, 900, 901, 904, 906, 910, 999, 12345})
    std::printf("%d: %s\n", code, cudaGetErrorString(cudaError_t(code)));
}

int main() {
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaMallocHost(&number, sizeof *number);
  // A kernel's first launch loads it, which waits for the device.
  busy<<<1, 1>>>(kLong);
  append<<<1, 1>>>(number, 0);
  taken_number();
  rows();
  registered();
  pools(a);
  streams(a, b);
  built_graphs();
  graph_memory(a);
  captured_graphs(a, b);
  resources();
#if CUDART_VERSION >= 12030
  TELL(counted_by_a_loop_node());
#endif
}
