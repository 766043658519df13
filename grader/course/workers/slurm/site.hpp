#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::workers::slurm {

/// How jobs are run on one cluster.
struct Site {
  /// Empty if there is none.
  fs::path file;
  /// For sbatch.
  std::vector<std::string> options;
  /// Whether the memory that a task asks for follows from the assignment.
  bool memory_follows_spec = true;
  /// Shell lines that come before the worker.
  std::vector<std::string> setup;
  size_t cpus = 2;
  /// 0: it depends on whether programs are run.
  size_t submissions_per_task = 0;
  /// In the queue at one time; the cluster's limit on an array holds too.
  size_t most_tasks = 1000;
  /// 0: any number.
  size_t running_tasks = 0;
  size_t attempts = 3;
  double poll_seconds = 10;
  /// How long Slurm may give no answer.
  double patience_seconds = 600;
};

/// Without a file: the user's own, or else the defaults. Throws UsageError.
Site load_site(const std::optional<fs::path>& file);

}  // namespace warpmark::workers::slurm
