#pragma once

#include <string>

#include "cli/commands.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::cli {

/// Tries --secret, --secret-file and WARPMARK_SECRET, in that order. Returns "" if none is set.
std::string secret_of(const Arguments& arguments);

/// Loads the assignment in the variant of --student.
spec::Assignment load(const Arguments& arguments);

}  // namespace warpmark::cli
