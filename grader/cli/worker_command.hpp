#pragma once

#include "cli/commands.hpp"

namespace warpmark::cli {

/// The other end of `grade`. `path` is the file of a share of a Slurm job array, or "." for a local
/// worker.
ExitStatus worker(const Arguments& arguments);

}  // namespace warpmark::cli
