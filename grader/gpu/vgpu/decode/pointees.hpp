#pragma once

#include <string_view>
#include <vector>

#include "gpu/ptx/module.hpp"

namespace warpmark::vgpu {

/// What a kernel's parameters point to, read off its mangled name as far as their types are simple.
/// One that is no pointer to numbers of several bytes gets a type without bytes.
std::vector<ptx::Type> pointees_of(std::string_view mangled);

}  // namespace warpmark::vgpu
