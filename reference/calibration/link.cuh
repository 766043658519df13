// Copies between host and card, by the host's clock, as a student times them.
#pragma once

#include "harness.cuh"

class Link {
 public:
  /// `bytes` should be more than the CPU's caches hold.
  explicit Link(size_t bytes) : device_(bytes), pageable_(bytes), pinned_bytes_(bytes / 4) {
    for (size_t i = 0; i < bytes; ++i) pageable_[i] = static_cast<char>(i * 31 >> 3);
    check(cudaMallocHost(&pinned_, pinned_bytes_), "allocating pinned memory");
    std::copy_n(pageable_.begin(), pinned_bytes_, pinned_);
  }
  ~Link() { cudaFreeHost(pinned_); }

  void measure() {
    measure_copy("small_upload", device_.data(), pinned_, 8, 201);
    measure_copy("small_download", pinned_, device_.data(), 8, 201);
    measure_copy("pinned_upload", device_.data(), pinned_, pinned_bytes_, 9);
    measure_copy("pinned_download", pinned_, device_.data(), pinned_bytes_, 9);
    measure_copy("pageable_upload", device_.data(), pageable_.data(), pageable_.size(), 3);
    measure_copy("pageable_download", pageable_.data(), device_.data(), pageable_.size(), 3);
  }

 private:
  /// Records the bytes of one copy and its seconds.
  static void measure_copy(const char* name, void* to, const void* from, size_t bytes,
                           int samples) {
    const auto copy = [&] {
      check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying");
      wait_for_device();
    };
    record(name, bytes, median_of(samples, [&] { return host_seconds(copy); }));
  }

  DeviceArray<char> device_;
  std::vector<char> pageable_;
  size_t pinned_bytes_;
  char* pinned_ = nullptr;
};
