#pragma once

#include <string>

namespace warpmark::trace {

/// Returns "scale" for the mangled form of "void ns::scale<double>(double*)".
std::string plain_name(const std::string& mangled);

}  // namespace warpmark::trace
