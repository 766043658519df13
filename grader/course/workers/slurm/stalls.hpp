#pragma once

#include <map>

#include "course/workers/slurm/client.hpp"
#include "course/workers/slurm/site.hpp"

namespace warpmark::workers::slurm {

struct Stall {
  /// A proof says what it takes to be sure that the task will not go on without a person's help.
  enum Proof {
    /// Slurm's reason suffices if a few polls in a row report it.
    kReportedReason,
    /// This proof and the following ones must hold throughout the site's `patience_seconds`.
    kTime,
    kNoNodeInService,
    /// A shared limit is a stall only if no other job uses any of it.
    kUserRunsNothing,
    kClusterRunsNothing
  };
  Proof proof;
  const char* cause;
  const char* remedy;
};

/// Returns null if the task runs, waits for its turn, or has a reason that is unknown here.
const Stall* stall_of(const QueuedTask& task);

struct StalledTask {
  QueuedTask task;
  std::string cause;
  std::string remedy;
};

class StallWatch {
 public:
  StallWatch(const Site& site, std::vector<std::string> demands);

  /// Returns the tasks that are proven to be stalled. `now` is in seconds. Throws Failure.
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

  bool is_proven(const Suspicion& suspicion, const QueuedTask& task, double now) const;
  bool holds(Stall::Proof proof, double now);

  double patience_seconds_;
  std::vector<std::string> demands_;
  std::map<std::string, Suspicion> suspicions_;
  std::map<Stall::Proof, Answer> answers_;
};

}  // namespace warpmark::workers::slurm
