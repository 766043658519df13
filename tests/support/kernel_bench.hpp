#pragma once

#include <string>

#include "gpu/vgpu/decode/image.hpp"
#include "gpu/vgpu/launch/launcher.hpp"
#include "gpu/vgpu/model/gpu.hpp"

namespace warpmark::test {

/// Runs a kernel `k(data, count)` from PTX text, without nvcc or a second process. The body finds
/// the data's address in %a, the count in %n and its global index in %i.
class KernelBench {
 public:
  /// The data start as zeros and count as initialised.
  KernelBench(const std::string& body, uint64_t data_bytes);

  vgpu::Execution run(uint32_t blocks, uint32_t threads, uint64_t count, unsigned cores = 1,
                      uint64_t budget = UINT64_MAX);
  vgpu::Execution analyse(uint32_t blocks, uint32_t threads, uint64_t count,
                          std::byte fresh_byte = {});
  vgpu::Launcher::Outcome launch(uint32_t blocks, uint32_t threads, uint64_t count, bool analyses,
                                 unsigned cores);

  /// The warps then take their turns one by one.
  void forbid_gangs() { kernel_.forms_gangs = false; }
  const vgpu::Grid& grid() const { return grid_; }
  bool has_forgotten() const { return analysing_.has_forgotten(); }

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
  vgpu::Launcher analysing_{memory_, true, 1};
};

/// Returns the PTX that nvcc makes of a grid-stride loop that doubles each element.
std::string doubling_loop();

vgpu::Gpu bundled_gpu(const std::string& name);

}  // namespace warpmark::test
