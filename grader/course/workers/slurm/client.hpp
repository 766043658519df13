#pragma once

#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

/// Slurm, through its own commands. Each function throws Failure.
namespace warpmark::workers::slurm {

/// A command has failed; the message holds what it said.
struct Failure : CannotRun {
  using CannotRun::CannotRun;
};

struct QueuedTask {
  /// The rest of the job's name.
  std::string array;
  std::string index;
  /// "1234_7"
  std::string id;
  /// These two in Slurm's words.
  std::string state;
  std::string reason;
  /// Slurm holds a job by taking all of its priority, whatever reason it then gives.
  bool has_priority = true;
  /// With commas between them.
  std::string partitions;

  bool is_pending() const { return state != "RUNNING" && state != "COMPLETING"; }
};

/// This user's array tasks that have not ended, of the jobs whose names start so.
std::vector<QueuedTask> queued_tasks(const std::string& prefix);
enum class Owners { ThisUser, Anyone };
/// Whether it is certain that no job of theirs has resources. A cluster may hide others' jobs.
bool runs_nothing_of(Owners owners);
/// Whether no node that is in service suits a job with these options of sbatch, however idle.
bool lacks_nodes_for(std::vector<std::string> options);
/// The most tasks that one array may have.
size_t array_limit();
void submit(const fs::path& script, std::vector<std::string> options);
/// Returns whether Slurm agreed. It does not throw, since a task may have ended by itself
/// meanwhile.
bool cancel(const std::vector<std::string>& ids);

}  // namespace warpmark::workers::slurm
