#pragma once

#include <string>
#include <vector>

#include "vgpu/decode/decode.hpp"
#include "vgpu/model/gpu.hpp"
#include "vgpu/run/execute.hpp"

namespace warpmark::test {

/// A kernel `k(data, count)` from PTX text, run without nvcc and without a second process.
/// The body finds the data's address in %a, the count in %n and its global index in %i.
class KernelBench {
 public:
  KernelBench(const std::string& body, uint64_t data_bytes);

  vgpu::Execution run(uint32_t blocks, uint32_t threads, uint64_t count, unsigned cores = 1,
                      uint64_t budget = UINT64_MAX);
  /// What the last launch adds to a queue of launches on that machine.
  double seconds_on(const vgpu::Gpu& gpu, const vgpu::Execution& execution);

  template <class T>
  T* data() {
    return reinterpret_cast<T*>(region_->data);
  }

 private:
  vgpu::Memory memory_;
  const vgpu::Region* region_;
  vgpu::Image image_;
  vgpu::Kernel kernel_;
  vgpu::Grid grid_;
};

/// The body of a grid-stride loop that doubles doubles, as nvcc compiles it.
std::string doubling_loop();
vgpu::Gpu bundled_gpu(const std::string& name);

}  // namespace warpmark::test
