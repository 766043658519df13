#pragma once

#include <string>

#include "gpu/trace/settings.hpp"

namespace warpmark::builder {

/// Adds what nvcc's --resource-usage reports to `table`, and returns the rest of the log.
std::string take_resource_usage(const std::string& log, trace::ResourceTable& table);

}  // namespace warpmark::builder
