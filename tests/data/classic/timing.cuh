// Times launches and prints one line `kernel,seconds` for each.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

constexpr int K = 1 << 10;
constexpr int M = 1 << 20;

inline bool once = false;
// The name of each step starts with that of its ladder.
inline std::string ladder;

inline void start(int argc, char** argv) {
  once = argc > 1 && std::strcmp(argv[1], "once") == 0;
  std::puts("kernel,seconds");
}

// Device memory that holds value(r) for repeatable 24-bit random numbers r.
template <class T, class F>
T* filled(size_t count, F value) {
  std::vector<T> host(count);
  unsigned state = 1;
  for (T& element : host) {
    state = state * 1664525u + 1013904223u;
    element = value(state >> 8);
  }
  T* device;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

// Floats from 0.5 to 1.5.
inline float* random_floats(size_t count) {
  return filled<float>(count, [](unsigned r) { return 0.5f + r / 16777216.0f; });
}

template <class F>
double seconds_each(int launches, F launch) {
  cudaEvent_t begin, end;
  cudaEventCreate(&begin);
  cudaEventCreate(&end);
  cudaEventRecord(begin);
  for (int k = 0; k < launches; ++k) launch();
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, begin, end);
  cudaEventDestroy(begin);
  cudaEventDestroy(end);
  return milliseconds * 1e-3 / launches;
}

template <class F>
void measure(const std::string& step, F launch) {
  const std::string name = ladder.empty() ? step : ladder + "/" + step;
  double seconds = seconds_each(once ? 1 : 20, launch);  // The warm-up, unless `once` is set.
  if (!once) {
    double batches[5];
    for (double& batch : batches) batch = seconds_each(20, launch);
    std::sort(batches, batches + 5);
    seconds = batches[2];
  }
  if (cudaError_t error = cudaGetLastError()) {
    std::fprintf(stderr, "%s: %s\n", name.c_str(), cudaGetErrorString(error));
    std::exit(1);
  }
  std::printf("%s,%.4e\n", name.c_str(), seconds);
}

#define TIME(kernel, grid, block, ...) \
  measure(#kernel, [&] { kernel<<<grid, block>>>(__VA_ARGS__); })

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int thread_count() { return gridDim.x * blockDim.x; }
