#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "marking/pipeline/options.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::workers {

using Evidence = std::map<std::string, std::string>;

struct Task {
  /// The id is unique within the batch.
  std::string id;
  /// On a cluster, the folder must be on the shared file system and outlive the coordinator.
  fs::path folder;
  /// The fingerprint changes with the submission or the spec. A cluster's result from an earlier
  /// run is reused only if it matches.
  std::string fingerprint;
  /// The draw selects the variant, so that the course secret never reaches a worker.
  spec::Draw draw;
};

struct Outcome {
  /// If a worker could not mark the submission, each part is `not-run` and says why.
  result::Result result;
  /// The evidence includes the earlier evidence that the task was given.
  Evidence evidence;
};

struct Progress {
  size_t done = 0;
  size_t total = 0;
  std::string waiting_for;
};

/// These limits apply to the worker itself, per submission. Builds and programs have their own.
struct WorkerLimits {
  double cpu_seconds = 300;
  uint64_t memory_bytes = uint64_t{2} << 30;
  /// A worker is idle while neither it nor any of its descendants does any work.
  double idle_seconds = 120;
};

/// The callbacks run in the caller's thread. Their exceptions end the local workers and propagate.
struct Batch {
  const spec::Assignment& assignment;
  /// Workers load `assignment_argument` themselves. The options' callbacks are not used.
  pipeline::Options options;
  std::vector<Task> tasks;
  /// `finished` is called once for each task, in order of completion.
  std::function<void(const Task&, Outcome)> finished;
  /// Evidence is fetched as each task starts, so that a whole class's is never in memory at once.
  std::function<Evidence(const Task&)> earlier_evidence = [](const Task&) { return Evidence(); };
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  fs::path program = fs::read_symlink("/proc/self/exe");
  WorkerLimits limits;
  /// Local workers together use at most this much memory, or what is available if that is less.
  uint64_t memory_bytes = UINT64_MAX;
};

/// Hashes the files that the assignment was loaded from. `argument` is what named it.
std::string hash_of_spec(const spec::Assignment& assignment, const fs::path& argument);

/// Uses up to `jobs` local workers, or one per core for 0. Throws CannotRun if no worker starts.
void mark_here(const Batch& batch, unsigned jobs);

/// Marks the batch as Slurm job arrays. `folder` is its spool on the shared file system; a later
/// call with the same folder resumes its jobs. `site_file` defaults to the user's own. Throws
/// UsageError for a bad site file or a refused job, and CannotRun if Slurm is unreachable.
void mark_on_cluster(const Batch& batch, const fs::path& folder,
                     const std::optional<fs::path>& site_file);

}  // namespace warpmark::workers
