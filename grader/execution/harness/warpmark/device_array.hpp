#pragma once

#include <cuda_runtime.h>

#include "harness.hpp"

namespace warpmark {

inline void expect_success(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

/// Waits for the GPU, and ends the program if a launch or a kernel has failed.
inline void finish_kernels() {
  expect_success(cudaGetLastError());
  expect_success(cudaDeviceSynchronize());
}

/// Copies an Array to the GPU. The copy needs no guards, since the virtual GPU checks bounds.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const Array<T>& host) : bytes_(host.size() * sizeof(T)) {
    if (bytes_ == 0) return;
    expect_success(cudaMalloc(&data_, bytes_));
    expect_success(cudaMemcpy(data_, host.data(), bytes_, cudaMemcpyHostToDevice));
    // The copy may return before it is done, and a non-blocking stream would not wait for it.
    expect_success(cudaDeviceSynchronize());
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T* data() const { return data_; }
  void download(Array<T>& host) const {
    if (bytes_ > 0) expect_success(cudaMemcpy(host.data(), data_, bytes_, cudaMemcpyDeviceToHost));
  }

 private:
  T* data_ = nullptr;
  size_t bytes_;
};

}  // namespace warpmark
