#pragma once

#include "gpu/ptx/module.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {

/// Returns "CUB" or "Thrust" if the location lies in that library's headers or was inlined into
/// them, and otherwise null. Thrust calls CUB, so the outermost library counts.
inline const char* library_at(const ptx::Module& module, int location) {
  const char* library = nullptr;
  for (int at = location; at >= 0; at = module.locations[at].caller) {
    const auto file = module.files.find(module.locations[at].file);
    if (file == module.files.end()) continue;
    const std::string& path = file->second;
    if (contains(path, "/include/cub/") || contains(path, "/cccl/cub/")) library = "CUB";
    if (contains(path, "/include/thrust/") || contains(path, "/cccl/thrust/")) library = "Thrust";
  }
  return library;
}

}  // namespace warpmark::vgpu
