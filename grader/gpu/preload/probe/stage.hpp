#pragma once

#include <cuda.h>

#include <algorithm>
#include <span>

#include "kernels.hpp"

namespace warpmark::preload {

/// This exception abandons a replay.
struct Refused {
  /// The device is unusable, so no further replay can run.
  bool is_final = false;
};

void must(CUresult result);

class Staging {
 public:
  Staging();
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  template <class T, class Value>
  void fill(CUdeviceptr array, uint64_t count, Value value_at) const {
    in_pieces<T>(count, [&](std::span<T> piece, uint64_t first) {
      for (size_t i = 0; i < piece.size(); ++i) piece[i] = value_at(first + i);
      must(cuMemcpyHtoD(array + first * sizeof(T), piece.data(), piece.size_bytes()));
    });
  }

  template <class T, class Visit>
  void read(CUdeviceptr array, uint64_t count, Visit visit) const {
    in_pieces<T>(count, [&](std::span<T> piece, uint64_t first) {
      must(cuMemcpyDtoH(piece.data(), array + first * sizeof(T), piece.size_bytes()));
      visit(std::span<const T>(piece), first);
    });
  }

 private:
  static constexpr uint64_t kBytes = uint64_t{4} << 20;

  template <class T, class Step>
  void in_pieces(uint64_t count, Step step) const {
    for (uint64_t first = 0; first < count; first += kBytes / sizeof(T))
      step(std::span(static_cast<T*>(buffer_), std::min(count - first, kBytes / sizeof(T))), first);
  }

  void* buffer_ = nullptr;
};

/// Holds one kernel and private copies of the allocations that its arguments point to.
class Stage {
 public:
  struct Array {
    /// This is the log address.
    uint64_t address = 0;
    const Memory::Allocation* original = nullptr;
    CUdeviceptr copy = 0;
    uint64_t bytes() const { return original->bytes; }
  };

  Stage() = default;
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  /// Throws Refused if the kernel may reach its data other than through its arguments.
  void set_up(const Kernel& kernel, Memory& memory);
  /// The largest array comes first.
  const std::vector<Array>& arrays() const { return arrays_; }
  void reset_arrays() const;
  void launch();
  /// Throws Refused after a fault or a timeout.
  static void wait();

 private:
  LaunchCall call_;
  std::string parameters_;
  std::vector<void*> arguments_;
  std::vector<Array> arrays_;
};

}  // namespace warpmark::preload
