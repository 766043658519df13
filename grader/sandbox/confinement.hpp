#pragma once

#include <string>

/// How strongly jobs are confined on this machine.
namespace warpmark::sandbox {

/// The weakest first.
enum class Level { None, Landlock, Bubblewrap };

/// As $WARPMARK_CONFINEMENT spells it.
std::string name_of(Level level);
/// Why no job can run at that level here; empty if one can. It is tried once.
const std::string& obstacle_to(Level level);
/// The strongest that works, but none above $WARPMARK_CONFINEMENT.
Level level_in_force();
/// Why no stronger one is in force.
std::string why_no_stronger();

/// Until this is called, no job runs at Level::None.
void allow_unconfined();
bool has_run_unconfined();
/// The level at which the next job runs. Throws CannotRun where none may.
Level level_for_job();

/// The version of the kernel's Landlock interface; 0 if it has none.
int landlock_version();

}  // namespace warpmark::sandbox
