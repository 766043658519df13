// What every file of cases shares: device buffers, checks, and a main that runs one case by name.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <numeric>
#include <string>
#include <vector>

// Device memory of exactly the size asked for. It is uninitialized unless values are given.
template <class T>
class Buffer {
 public:
  explicit Buffer(size_t count) : count_(count) { cudaMalloc(&data_, count * sizeof(T)); }
  explicit Buffer(const std::vector<T>& values) : Buffer(values.size()) {
    cudaMemcpy(data_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice);
  }
  Buffer(size_t count, T value) : Buffer(std::vector<T>(count, value)) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { cudaFree(data_); }

  operator T*() const { return data_; }
  T* data() const { return data_; }
  std::vector<T> first(size_t count) const {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), data_, count * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }
  std::vector<T> all() const { return first(count_); }
  T front() const { return first(1)[0]; }

 private:
  T* data_ = nullptr;
  size_t count_;
};

// Repeatable whole numbers in [0, limit).
template <class T = int>
std::vector<T> numbers(size_t count, unsigned limit = 100, unsigned seed = 1) {
  std::vector<T> values(count);
  for (T& value : values) {
    seed = seed * 1664525u + 1013904223u;
    value = static_cast<T>((seed >> 8) % limit);
  }
  return values;
}

template <class T>
T total(const std::vector<T>& values) {
  return std::accumulate(values.begin(), values.end(), T{});
}

// Whether element i equals expected(i) throughout.
template <class T, class F>
bool matches(const std::vector<T>& values, F expected) {
  for (int i = 0; i < static_cast<int>(values.size()); ++i) {
    if (!(values[i] == expected(i))) {
      std::printf("element %d is wrong\n", i);
      return false;
    }
  }
  return true;
}

inline bool finish() { return cudaDeviceSynchronize() == cudaSuccess; }

inline std::map<std::string, bool (*)()>& cases() {
  static std::map<std::string, bool (*)()> by_name;
  return by_name;
}

#define CASE(name)                                                      \
  static bool case_##name();                                            \
  static const auto added_##name = cases().emplace(#name, case_##name); \
  static bool case_##name()

int main(int argc, char** argv) {
  const auto found = cases().find(argc == 2 ? argv[1] : "");
  if (found == cases().end()) {
    for (const auto& known : cases()) std::puts(known.first.c_str());
    return 2;
  }
  return found->second() && finish() && cudaGetLastError() == cudaSuccess ? 0 : 1;
}
