#pragma once

#include "course/workers/channel.hpp"

namespace warpmark::workers {

/// This is the coordinator's handle to a local worker. Destroying it ends the whole process tree.
class WorkerProcess {
 public:
  WorkerProcess(const fs::path& program, const Message& settings);
  ~WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  Channel& channel() { return channel_; }
  void restart_limits();
  /// Describes the exceeded limit, if there is one. `seconds` have passed since the last call.
  std::optional<std::string> overrun(const WorkerLimits& limits, double seconds);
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
