#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

// Prints the error code of calls that courses get wrong.
#define SHOW(call) show(#call, (call))

static void show(const char* what, cudaError_t error) {
  const cudaError_t last = cudaGetLastError();
  std::printf("%s -> %s (%s), last %d\n", what, cudaGetErrorName(error), cudaGetErrorString(error),
              last);
}

__global__ void touch(int* data) { data[threadIdx.x] = 1; }
__global__ void __launch_bounds__(64) narrow() {}
__global__ void busy(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}
__device__ int table[4];

template <class... Shape>
static cudaError_t launch(int* data, Shape... shape) {
  const dim3 dims[] = {shape...};
  touch<<<dims[0], dims[1]>>>(data);
  return cudaPeekAtLastError();
}

static void memory(int* device, int* pinned, int* host) {
  void* pointer = nullptr;
  SHOW(cudaMalloc(&pointer, 0));
  SHOW(cudaMalloc(&pointer, size_t{1} << 50));
  SHOW(cudaMalloc(&pointer, size_t(-8)));
  SHOW(cudaMallocHost(&pointer, size_t(-8)));
  SHOW(cudaMemcpy(device, host, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 8192, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device, 8192, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, pinned + 1000, 4096, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, pinned, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pinned, device, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 64, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, pinned, 64, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, host, 64, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(host, device, 64, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(device, device + 64, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 64, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, host + 64, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 64, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, pinned, 64, cudaMemcpyDefault));
  SHOW(cudaMemcpy(nullptr, host, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 64, cudaMemcpyKind(9)));
  SHOW(cudaMemset(device, 0, 8192));
  SHOW(cudaMemset(host, 0, 64));
  SHOW(cudaMemset(pinned, 0, 64));
  SHOW(cudaMemcpyToSymbol(table, host, 16));
  SHOW(cudaMemcpyToSymbol(table, host, 32));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(pinned));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, 8192, cudaHostRegisterDefault));
  SHOW(cudaHostRegister(host, 8192, cudaHostRegisterDefault));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaMalloc(&pointer, 64));
  SHOW(cudaFree(pointer));
  SHOW(cudaFree(pointer));
}

static void launches(int* device) {
  SHOW(launch(device, dim3(1), dim3(1025)));
  SHOW(launch(device, dim3(0), dim3(32)));
  SHOW(launch(device, dim3(1), dim3(0)));
  SHOW(launch(device, dim3(1, 65536), dim3(1)));
  SHOW(launch(device, dim3(1), dim3(1, 1, 65)));
  SHOW((narrow<<<1, 128>>>(), cudaPeekAtLastError()));
  SHOW((touch<<<1, 1, 1 << 20>>>(device), cudaPeekAtLastError()));
  SHOW(cudaSetDevice(99));
}

static void events() {
  cudaEvent_t first, second, untimed;
  float milliseconds = 0;
  cudaEventCreate(&first);
  cudaEventCreate(&second);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  SHOW(cudaEventElapsedTime(&milliseconds, first, second));
  SHOW(cudaEventQuery(first));
  cudaEventRecord(first);
  busy<<<1, 1>>>(20000000);
  cudaEventRecord(second);
  cudaEventRecord(untimed);
  SHOW(cudaEventElapsedTime(&milliseconds, first, second));
  SHOW(cudaEventQuery(second));
  SHOW(cudaStreamQuery(nullptr));
  SHOW(cudaEventSynchronize(untimed));
  SHOW(cudaEventElapsedTime(&milliseconds, first, second));
  SHOW(cudaEventElapsedTime(&milliseconds, first, untimed));
}

int main() {
  int *device, *pinned;
  int* host = static_cast<int*>(std::calloc(4096, sizeof(int)));
  cudaMalloc(&device, 4096);
  cudaMallocHost(&pinned, 4096);
  launches(device);
  events();
  memory(device, pinned, host);
  SHOW(launch(nullptr, dim3(1), dim3(1)));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaMalloc(&device, 64));
  SHOW(cudaGetLastError());
}
