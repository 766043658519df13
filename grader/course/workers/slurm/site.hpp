#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::workers::slurm {

struct Site {
  /// The path is empty if the defaults are used.
  fs::path file;
  std::vector<std::string> options;
  bool memory_follows_spec = true;
  std::vector<std::string> setup;
  size_t cpus = 2;
  /// With 0, the number depends on whether the assignment runs programs.
  size_t submissions_per_task = 0;
  /// At most this many tasks are queued at once, or the cluster's array limit if that is lower.
  size_t most_tasks = 1000;
  /// With 0, any number of tasks may run at once.
  size_t running_tasks = 0;
  size_t attempts = 3;
  double poll_seconds = 10;
  /// An outage of Slurm or a stalled task is tolerated for this long.
  double patience_seconds = 600;
};

/// Without `file`, reads the user's slurm.yaml or uses the defaults. Throws UsageError.
Site load_site(const std::optional<fs::path>& file);

}  // namespace warpmark::workers::slurm
