#pragma once

#include <string>

#include "cli/commands.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::cli {

/// From --secret, --secret-file or WARPMARK_SECRET, in that order; empty if there is none.
std::string secret_of(const Arguments& arguments);

/// The assignment in the variant of --student.
spec::Assignment load(const Arguments& arguments);

}  // namespace warpmark::cli
