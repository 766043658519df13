#pragma once

#include <cuda.h>

#include <map>
#include <string>
#include <vector>

#include "memory.hpp"

namespace warpmark::preload {

struct LaunchCall {
  CUfunction function = nullptr;
  trace::Dim3 grid{};
  trace::Dim3 block{};
  uint32_t shared_bytes = 0;
  void** arguments = nullptr;
  const char* name = nullptr;
  /// The launch is cooperative, or has attributes that a replay would lack.
  bool is_special = false;
};

struct Kernel {
  LaunchCall call;
  std::vector<size_t> offsets;
  /// The bytes hold log addresses in place of pointers, at the offsets listed in `pointers`.
  std::string parameters;
  std::vector<size_t> pointers;
  uint64_t launches = 0;

  uint64_t pointer_at(size_t offset) const;
};

class Kernels {
 public:
  /// Also logs the launch's description the first time it is seen.
  size_t number_of(const LaunchCall& call, Memory& memory);

  std::vector<Kernel> all;

 private:
  using Layout = std::vector<std::pair<size_t, size_t>>;
  const Layout& layout_of(CUfunction function);

  std::map<CUfunction, Layout> layouts_;
  std::map<std::string, size_t> numbers_;
  std::map<std::string, uint32_t> shapes_;
};

}  // namespace warpmark::preload
