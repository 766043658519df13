#pragma once

#include <cuda.h>

#include <map>
#include <string>
#include <vector>

#include "memory.hpp"

namespace warpmark::preload {

/// A launch as the driver is given it.
struct LaunchCall {
  CUfunction function = nullptr;
  trace::Dim3 grid{};
  trace::Dim3 block{};
  uint32_t shared_bytes = 0;
  void** arguments = nullptr;
  const char* name = nullptr;
  /// It is cooperative, or has attributes that a replay would lack.
  bool is_special = false;
};

/// A kernel with its configuration and arguments.
struct Kernel {
  LaunchCall call;
  std::vector<size_t> offsets;
  /// With the log's addresses in place of pointers, which lie at the given offsets.
  std::string parameters;
  std::vector<size_t> pointers;
  uint64_t launches = 0;

  uint64_t pointer_at(size_t offset) const;
};

/// The different launches of a run, numbered as in the log.
class Kernels {
 public:
  /// Writes the launch's description if it is the first of its kind.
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
