#pragma once

#include <string_view>

#include "gpu/vgpu/kernel.hpp"

/// These are the CUDA runtime's functions for kernels. They only queue their work, as
/// Worker::children.
namespace warpmark::vgpu {

inline constexpr std::string_view kRuntimePrefix = "__cudaCDP2";
/// A call's scratch holds a launch's configuration in these bytes, and then its parameters.
inline constexpr uint32_t kConfigurationBytes = 64;

/// These streams have the same numbers in CUDA. A stream that a kernel creates has a larger one.
enum DeviceStream : uint64_t {
  kBlockStream,
  kLegacyStream,
  kThreadStream,
  kTailStream,
  kOwnStream
};

/// Returns null if there is no such function.
Handler find_runtime_function(std::string_view name, size_t argument_count);
/// Returns whether the function gives a pointer into CallSite::scratch.
bool needs_scratch(std::string_view name);

}  // namespace warpmark::vgpu
