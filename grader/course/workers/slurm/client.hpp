#pragma once

#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

/// These functions run Slurm's commands, and throw Failure with the output of one that fails.
namespace warpmark::workers::slurm {

struct Failure : CannotRun {
  using CannotRun::CannotRun;
};

struct QueuedTask {
  /// The array's name is the job's name without the prefix.
  std::string array;
  std::string index;
  std::string id;
  std::string state;
  std::string reason;
  /// A held job has no priority, whatever reason Slurm reports for it.
  bool has_priority = true;
  std::string partitions;

  bool is_pending() const { return state != "RUNNING" && state != "COMPLETING"; }
};

std::vector<QueuedTask> queued_tasks(const std::string& prefix);
enum class Owners { ThisUser, Anyone };
/// Returns true only if no job of `owners` holds resources. A cluster may hide others' jobs.
bool runs_nothing_of(Owners owners);
/// Returns true if no node in service could run a job with these sbatch options, even when idle.
bool lacks_nodes_for(std::vector<std::string> options);
size_t array_limit();
void submit(const fs::path& script, std::vector<std::string> options);
/// Returns false instead of throwing Failure, since a task may have ended by itself meanwhile.
bool cancel(const std::vector<std::string>& ids);

}  // namespace warpmark::workers::slurm
