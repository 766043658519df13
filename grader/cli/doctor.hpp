#pragma once

#include "cli/commands.hpp"

namespace warpmark::cli {

/// Returns kFindings if the machine lacks something that `grade` needs for CUDA programs.
ExitStatus doctor(const Arguments& arguments);

}  // namespace warpmark::cli
