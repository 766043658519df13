// What cudaDeviceReset takes away and starts afresh, and arguments that the runtime refuses.
#include <cstdio>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call)), cudaGetLastError()

__device__ int counter = 7;
__device__ int zeroed;
__constant__ int step = 1;
__global__ void bump() { counter += step, zeroed += step; }

int value_of(const int& variable) {
  int value = -1;
  cudaMemcpyFromSymbol(&value, variable, sizeof value);
  return value;
}

int main() {
  int value = 5, *device, *pinned, *managed;
  static int registered[4096];
  cudaEvent_t event;
  SHOW(cudaMallocManaged(&managed, 0));
  SHOW(cudaMallocManaged(&managed, 16, 0));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  SHOW(cudaEventCreateWithFlags(&event, 64));
  SHOW(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(9999), 0));
  SHOW(cudaMemcpyToSymbol(counter, &value, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(&value, counter, 4, 0, cudaMemcpyHostToDevice));

  cudaMalloc(&device, 16);
  cudaMallocHost(&pinned, 16);
  cudaMallocManaged(&managed, 16);
  cudaHostRegister(registered, sizeof registered, 0);
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20);
  value = 5;
  cudaMemcpyToSymbol(step, &value, sizeof value);
  bump<<<1, 1>>>();
  std::printf("before: %d %d %d\n", value_of(counter), value_of(zeroed), value_of(step));
  cudaSetDevice(9);
  cudaDeviceReset();
  std::printf("last error: %s\n", cudaGetErrorName(cudaGetLastError()));
  std::printf("after: %d %d %d\n", value_of(counter), value_of(zeroed), value_of(step));
  size_t heap = 0;
  cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
  std::printf("heap: %zu\n", heap);
  for (const void* pointer : {device, pinned, managed, registered}) {
    cudaPointerAttributes attributes{};
    cudaPointerGetAttributes(&attributes, pointer);
    std::printf("type: %d\n", attributes.type);
  }
  SHOW(cudaHostRegister(registered, sizeof registered, 0));
  bump<<<1, 1>>>();
  std::printf("again: %d\n", value_of(counter));
}
