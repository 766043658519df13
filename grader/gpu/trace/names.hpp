#pragma once

#include <string>

namespace warpmark::trace {

/// From a mangled name: "void ns::scale<double>(double*)" becomes "scale".
std::string plain_name(const std::string& mangled);

}  // namespace warpmark::trace
