#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace warpmark::sandbox {

/// Returns "" if the file is missing, since files below /proc and /sys come and go.
std::string read_quietly(const fs::path& path);
/// Returns the number after `label` at a line's start, or `otherwise` (cgroups write "max").
uint64_t number_in(const fs::path& file, std::string_view label, uint64_t otherwise);

}  // namespace warpmark::sandbox
