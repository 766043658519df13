#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "marking/pipeline/options.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"

/// Marks many submissions in other processes, on this machine or on a cluster.
namespace warpmark::workers {

using Evidence = std::map<std::string, std::string>;

struct Task {
  /// Unique in the batch.
  std::string id;
  /// For a cluster, it lies on the shared file system and outlives the coordinator.
  fs::path folder;
  /// Changes whenever the submission or the spec does. What a cluster marked for an earlier
  /// coordinator counts only if this is the same.
  std::string fingerprint;
  /// The variant to mark it by. The course secret itself reaches no worker.
  spec::Draw draw;
};

struct Outcome {
  /// Where a worker could not mark the submission, each part is `not-run` and says why.
  result::Result result;
  /// The earlier evidence, and what was added to it.
  Evidence evidence;
};

struct Progress {
  size_t done = 0;
  size_t total = 0;
  /// What is being waited for, if it is not the marking itself.
  std::string waiting_for;
};

/// What a worker may spend on one submission by itself. Builds and programs have their own limits.
struct WorkerLimits {
  double cpu_seconds = 300;
  uint64_t memory_bytes = uint64_t{2} << 30;
  /// In which neither it nor anything that it started does any work.
  double idle_seconds = 120;
};

/// The callbacks run in the caller's thread. What they throw ends the local workers and passes on.
struct Batch {
  const spec::Assignment& assignment;
  /// Workers load `assignment_argument` themselves. The options' callbacks are not used.
  pipeline::Options options;
  std::vector<Task> tasks;
  /// Once for each task, in the order in which they end.
  std::function<void(const Task&, Outcome)> finished;
  /// Asked for as a task is handed out, so that a class's evidence is never in memory at once.
  std::function<Evidence(const Task&)> earlier_evidence = [](const Task&) { return Evidence(); };
  /// Several times a second; `cli::ProgressBar` shows it.
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  /// The warpmark that workers run; by default, this process's program.
  fs::path program = fs::read_symlink("/proc/self/exe");
  WorkerLimits limits;
  /// What local workers may use together, if that is less than is free.
  uint64_t memory_bytes = UINT64_MAX;
};

/// Of the files that the assignment was loaded from. `argument` is what named it.
std::string hash_of_spec(const spec::Assignment& assignment, const fs::path& argument);

/// With up to `jobs` workers; 0 is one for each core. Throws CannotRun if no worker starts.
void mark_here(const Batch& batch, unsigned jobs);

/// As Slurm job arrays. `folder` is the batch's own, on the shared file system: given the same one
/// again, a new coordinator takes over the jobs and results of the last. Without `site_file`, the
/// user's own is read if there is one. Throws UsageError for a fault in that file or a job that
/// Slurm refuses, and CannotRun where Slurm cannot be reached.
void mark_on_cluster(const Batch& batch, const fs::path& folder,
                     const std::optional<fs::path>& site_file);

}  // namespace warpmark::workers
