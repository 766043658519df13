#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace warpmark::builder {

/// A thread's registers, by the kernel's mangled name. PTX itself does not tell them.
using RegisterCounts = std::map<std::string, uint32_t>;

/// Adds what nvcc's --resource-usage reports to `counts`, and returns the rest of the log.
std::string take_resource_usage(const std::string& log, RegisterCounts& counts);

}  // namespace warpmark::builder
