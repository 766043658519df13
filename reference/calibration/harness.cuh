// What the microbenchmarks share: errors, buffers, timers and the form of a record.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <vector>

constexpr int kWarp = 32;
constexpr size_t kMiB = size_t{1} << 20;

inline void check(cudaError_t error, const char* what) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}

inline void wait_for_device() {
  check(cudaGetLastError(), "launching a kernel");
  check(cudaDeviceSynchronize(), "waiting for the card");
}

inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, 0), "reading an attribute of the card");
  return value;
}

/// One line of output: a name, and numbers in base units.
template <class... Numbers>
void record(const char* name, Numbers... numbers) {
  std::printf("%s", name);
  for (const double number : {static_cast<double>(numbers)...}) {
    std::printf(number == static_cast<int64_t>(number) ? " %.0f" : " %.5g", number);
  }
  std::printf("\n");
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t size) : size_(size) {
    check(cudaMalloc(&data_, size * sizeof(T)), "allocating on the card");
    check(cudaMemset(data_, 0, size * sizeof(T)), "clearing an array");
  }
  ~DeviceArray() { cudaFree(data_); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  T* data() const { return data_; }
  size_t size() const { return size_; }
  T front() const {
    T value;
    check(cudaMemcpy(&value, data_, sizeof(T), cudaMemcpyDeviceToHost), "reading a result");
    return value;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

/// The first sample loads the kernel and fills the caches, and is thrown away.
template <class Sample>
double median_of(int count, Sample sample) {
  sample();
  std::vector<double> samples(count);
  for (double& value : samples) value = sample();
  std::sort(samples.begin(), samples.end());
  return samples[count / 2];
}

template <class Work>
double host_seconds(Work work) {
  wait_for_device();
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

__global__ void hold(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

/// What one call of `launch` adds to a queue of `count`. The queue fills while another kernel
/// holds the card, so the host's pace plays no part.
template <class Launch>
double queued_seconds(int count, Launch launch) {
  constexpr long long kCyclesToEnqueue = 100'000;
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start), "creating an event");
  check(cudaEventCreate(&stop), "creating an event");
  hold<<<1, 1>>>((count + 2) * kCyclesToEnqueue);
  check(cudaEventRecord(start), "recording an event");
  for (int i = 0; i < count; ++i) launch();
  check(cudaEventRecord(stop), "recording an event");
  wait_for_device();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop), "reading an event");
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return milliseconds * 1e-3 / count;
}

__device__ inline size_t thread_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline size_t thread_count() { return size_t{gridDim.x} * blockDim.x; }

/// Every card holds a whole number of blocks of this size on an SM.
constexpr int kBlock = 256;

inline int blocks_that_fill_the_card() {
  return attribute(cudaDevAttrMultiProcessorCount) *
         (attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / kBlock);
}
