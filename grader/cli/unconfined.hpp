#pragma once

#include <functional>

#include "cli/commands.hpp"

namespace warpmark::cli {

/// Lets a command on the user's own code run without a sandbox, and prints a note if it did.
ExitStatus on_own_code(const std::function<ExitStatus()>& command);

/// Throws CannotRun if programs would run here without a sandbox and without permission.
void prepare_to_grade(const Arguments& arguments, bool allows_unconfined, bool runs_here);
void prepare_worker();

}  // namespace warpmark::cli
