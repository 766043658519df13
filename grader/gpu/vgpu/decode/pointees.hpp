#pragma once

#include <string_view>
#include <vector>

#include "gpu/ptx/module.hpp"

namespace warpmark::vgpu {

/// Reads the types that a kernel's parameters point to from its mangled name, up to the first
/// complex type. A parameter that is no pointer to multi-byte numbers gets a type of 0 bytes.
std::vector<ptx::Type> pointees_of(std::string_view mangled);

}  // namespace warpmark::vgpu
