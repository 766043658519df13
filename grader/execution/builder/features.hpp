#pragma once

#include <string>
#include <string_view>

namespace warpmark::builder {

/// Returns, say, "textures (cudaMallocArray)" for an unsupported call or instruction, or else "".
std::string refused_feature(std::string_view name);
/// Returns true for a symbol of a library that needs a real GPU, such as cuBLAS or the driver.
bool needs_closed_library(std::string_view name);

}  // namespace warpmark::builder
