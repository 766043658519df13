#pragma once

#include <string>

namespace warpmark::vgpu {

/// From a mangled name: "void ns::scale<double>(double*)" becomes "scale".
std::string plain_name(const std::string& mangled);

}  // namespace warpmark::vgpu
