#pragma once

#include "cli/commands.hpp"

namespace warpmark::cli {

/// Marks for `grade`. `path` is a Slurm task's share file, or "." for a local worker.
ExitStatus worker(const Arguments& arguments);

}  // namespace warpmark::cli
