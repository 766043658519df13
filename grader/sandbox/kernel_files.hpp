#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/files.hpp"

/// Files below /proc and /sys, which come and go.
namespace warpmark::sandbox {

/// Empty for one that has gone.
std::string read_quietly(const fs::path& path);
/// The number after `label` at the start of a line, or `otherwise` (cgroups write "max").
uint64_t number_in(const fs::path& file, std::string_view label, uint64_t otherwise);

}  // namespace warpmark::sandbox
