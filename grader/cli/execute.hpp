#pragma once

#include "cli/commands.hpp"

namespace warpmark::cli {

/// Parses the command line, and runs its command.
ExitStatus execute(int argc, char** argv);

}  // namespace warpmark::cli
