#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace warpmark::builder {

/// Maps a kernel's mangled name to its registers per thread, which PTX does not state.
using RegisterCounts = std::map<std::string, uint32_t>;

/// Adds what nvcc's --resource-usage reports to `counts`, and returns the rest of the log.
std::string take_resource_usage(const std::string& log, RegisterCounts& counts);

}  // namespace warpmark::builder
