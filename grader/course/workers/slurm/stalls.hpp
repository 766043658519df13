#pragma once

#include <map>

#include "course/workers/slurm/client.hpp"
#include "course/workers/slurm/site.hpp"

/// Tells the tasks that wait for their turn from those that wait for a person.
namespace warpmark::workers::slurm {

struct Stall {
  /// What it takes to be sure that the task will not go on by itself.
  enum Proof {
    /// Slurm says so at a few looks in a row.
    kItsWord,
    /// It lasts for the site's patience. Each of the following must hold for all that time.
    kTime,
    kNoNodeInService,
    /// The limit is shared, and yet no other job uses any of it.
    kUserRunsNothing,
    kClusterRunsNothing
  };
  Proof proof;
  const char* cause;
  const char* remedy;
};

/// Null for a task that runs or waits for its turn, and for any reason that is unknown here.
const Stall* stall_of(const QueuedTask& task);

struct StalledTask {
  QueuedTask task;
  /// Whole sentences.
  std::string cause;
  std::string remedy;
};

class StallWatch {
 public:
  /// `demands` are the tasks' options of sbatch.
  StallWatch(const Site& site, std::vector<std::string> demands);

  /// Returns the tasks whose stall is proven `now`, in seconds. Throws Failure.
  std::vector<StalledTask> look(const std::vector<QueuedTask>& queue, double now);

 private:
  struct Suspicion {
    const Stall* stall = nullptr;
    double since = 0;
    int looks = 0;
  };
  struct Answer {
    bool is_yes = false;
    double asked = 0;
  };

  bool is_ripe(const Suspicion& suspicion, const QueuedTask& task, double now) const;
  bool holds(Stall::Proof proof, double now);

  double patience_seconds_;
  std::vector<std::string> demands_;
  /// By the task's id.
  std::map<std::string, Suspicion> suspicions_;
  std::map<Stall::Proof, Answer> answers_;
};

}  // namespace warpmark::workers::slurm
