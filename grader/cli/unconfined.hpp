#pragma once

#include <functional>

#include "cli/commands.hpp"

/// What commands do where nothing can confine a program.
namespace warpmark::cli {

/// For a command that runs its caller's own code: it goes on, and a note follows.
ExitStatus on_own_code(const std::function<ExitStatus()>& command);

/// For `grade`, which throws CannotRun at once unless it is allowed to go on, has no programs to
/// run, or leaves them to other machines. Its workers get the same permission.
void prepare_to_grade(const Arguments& arguments, bool allows_unconfined, bool runs_here);
void prepare_worker();

}  // namespace warpmark::cli
