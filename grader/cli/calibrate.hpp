#pragma once

#include "cli/commands.hpp"

namespace warpmark::cli {

ExitStatus calibrate(const Arguments& arguments);

}  // namespace warpmark::cli
