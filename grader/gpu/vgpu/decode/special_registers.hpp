#pragma once

#include <string>

#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// Returns null unless the name is a special register that is constant for a warp, like "%tid.x".
decltype(Special::fill) find_special_register(const std::string& name);

}  // namespace warpmark::vgpu
