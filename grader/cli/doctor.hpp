#pragma once

#include "cli/commands.hpp"

namespace warpmark::cli {

/// Says what this machine has, what confines submissions, and how to mend the rest. It ends with
/// kFindings if something that `grade` needs for CUDA programs is lacking.
ExitStatus doctor(const Arguments& arguments);

}  // namespace warpmark::cli
