#pragma once

#include "cli/commands.hpp"

namespace warpmark::cli {

ExitStatus execute(int argc, char** argv);

}  // namespace warpmark::cli
