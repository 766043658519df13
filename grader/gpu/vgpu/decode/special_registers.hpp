#pragma once

#include <string>

#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// Returns null unless the name is that of a register such as %tid.x. The result has no slot.
struct Special {
  Handler fill = nullptr;
  Varies varies = Never;
};

const Special* find_special_register(const std::string& name);

}  // namespace warpmark::vgpu
