#pragma once

#include <string>

#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// How to fill a special register that is constant for a warp, such as "%tid.x"; null if unknown.
decltype(Special::fill) find_special_register(const std::string& name);

}  // namespace warpmark::vgpu
