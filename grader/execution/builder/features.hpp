#pragma once

#include <string>
#include <string_view>

namespace warpmark::builder {

/// Returns, say, "mipmaps (cudaMallocMipmappedArray)" for an unsupported call, or else "".
std::string refused_feature(std::string_view name);
/// Returns true for a symbol of one of NVIDIA's closed libraries, such as cuBLAS or the driver.
bool needs_closed_library(std::string_view name);
/// Returns true if a stand-in has some of the functions of the symbol's library.
bool has_stand_in(std::string_view name);

}  // namespace warpmark::builder
