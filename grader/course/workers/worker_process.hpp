#pragma once

#include "course/workers/channel.hpp"

namespace warpmark::workers {

/// A local worker, as its coordinator sees it. Destroying it ends the process and all it started.
class WorkerProcess {
 public:
  /// Throws CannotRun.
  WorkerProcess(const fs::path& program, const Message& settings);
  ~WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  Channel& channel() { return channel_; }
  /// Counts its time from now on.
  void restart_limits();
  /// The limit that it is over, in words. `seconds` have passed since the last look.
  std::optional<std::string> overrun(const WorkerLimits& limits, double seconds);
  /// Ends it at once, unless it has ended; says how it ended.
  std::string stop();

 private:
  double own_cpu_seconds() const;

  ScratchDirectory scratch_;
  Channel channel_;
  pid_t pid_ = 0;
  double cpu_seconds_before_ = 0;
  double tree_cpu_seconds_ = 0;
  double idle_seconds_ = 0;
};

}  // namespace warpmark::workers
