#pragma once

#include <string>

#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

struct Special {
  Handler fill = nullptr;
  Varies varies = Never;
};

/// Returns null unless the name is that of a register such as %tid.x.
const Special* find_special_register(const std::string& name);

}  // namespace warpmark::vgpu
