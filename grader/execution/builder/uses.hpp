#pragma once

#include "execution/builder/build.hpp"

namespace warpmark::builder {

/// Reads the executable's host code and PTX. Each name is listed once, with its first line.
std::vector<trace::Use> uses_of(const Program& program, const Toolchain& toolchain);

/// Turns "void thrust::V1_NS::sort<int*>(int*, int*)" into "thrust::sort".
std::string qualified_name(std::string_view signature);

}  // namespace warpmark::builder
