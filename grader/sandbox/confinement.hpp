#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::sandbox {

enum class Level { None, Landlock, Bubblewrap };

std::string name_of(Level level);
/// Returns why no job can run at `level`, or "" if one can. The probe's result is cached.
const std::string& obstacle_to(Level level);
/// Returns the strongest level that works, capped by $WARPMARK_CONFINEMENT.
Level level_in_force();
std::string why_no_stronger();

/// No job of this process sees the folder, even where it lies inside a mount.
void hide_from_all_jobs(const fs::path& folder);
const std::vector<fs::path>& hidden_from_all_jobs();

void allow_unconfined();
bool has_run_unconfined();
/// Throws CannotRun if no level works, or only None does without allow_unconfined().
Level level_for_job();

/// Returns 0 if the kernel has no Landlock.
int landlock_version();

}  // namespace warpmark::sandbox
