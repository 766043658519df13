#pragma once

#include <string>

#include "gpu/vgpu/analyses/analyses.hpp"
#include "gpu/vgpu/decode/image.hpp"
#include "gpu/vgpu/model/gpu.hpp"

namespace warpmark::test {

/// A kernel `k(data, count)` from PTX text, run without nvcc and without a second process.
/// The body finds the data's address in %a, the count in %n and its global index in %i.
class KernelBench {
 public:
  /// The data are zeros, and count as written.
  KernelBench(const std::string& body, uint64_t data_bytes);

  vgpu::Execution run(uint32_t blocks, uint32_t threads, uint64_t count, unsigned cores = 1,
                      uint64_t budget = UINT64_MAX);
  /// With the race and initialisation analyses.
  vgpu::Execution analyse(uint32_t blocks, uint32_t threads, uint64_t count,
                          std::byte fresh_byte = {});

  /// Of the last launch.
  const vgpu::Grid& grid() const { return grid_; }
  const vgpu::Analyses& analyses() const { return analyses_; }

  template <class T>
  T* data() {
    return reinterpret_cast<T*>(region_->data);
  }

 private:
  void configure(uint32_t blocks, uint32_t threads, uint64_t count);

  vgpu::Memory memory_;
  const vgpu::Region* region_;
  vgpu::Image image_;
  vgpu::Kernel kernel_;
  vgpu::Grid grid_;
  vgpu::Analyses analyses_;
};

/// The body of a grid-stride loop that doubles doubles, as nvcc compiles it.
std::string doubling_loop();

vgpu::Gpu bundled_gpu(const std::string& name);

}  // namespace warpmark::test
