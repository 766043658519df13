#pragma once

#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

/// Slurm, through its own commands. Each function throws Failure.
namespace warpmark::batch::slurm {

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

  bool is_pending() const { return state != "RUNNING" && state != "COMPLETING"; }
};

/// This user's array tasks that have not ended, of the jobs whose names start so.
std::vector<QueuedTask> queued_tasks(const std::string& prefix);
/// The most tasks that one array may have.
size_t array_limit();
void submit(const fs::path& script, std::vector<std::string> options);
/// Does not fail, since a task may have ended by itself meanwhile.
void cancel(const std::vector<std::string>& ids);

}  // namespace warpmark::batch::slurm
