#pragma once

#include <string>
#include <string_view>

/// The parts of CUDA that the virtual GPU leaves out, in the words that a student knows them by.
namespace warpmark::builder {

/// "textures (cudaMallocArray)" for a host or device function or a PTX instruction that belongs to
/// such a part; empty for any other name.
std::string refused_feature(std::string_view name);
/// Whether the name is one of a library that needs a real GPU, the driver's included.
bool needs_closed_library(std::string_view name);

}  // namespace warpmark::builder
