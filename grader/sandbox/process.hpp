#pragma once

#include <poll.h>

#include <array>
#include <optional>

#include "sandbox/confinement.hpp"
#include "sandbox/control_group.hpp"
#include "sandbox/sandbox.hpp"
#include "sandbox/transcript.hpp"
#include "sandbox/usage.hpp"

namespace warpmark::sandbox {

/// A Process is one running job. Destroying it kills the whole process tree.
class Process {
 public:
  Process(Job job, Level level);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  bool is_running() const { return pid_ > 0; }
  void add_descriptors(std::vector<pollfd>& watched) const;
  void collect();
  /// Ends the job if it is over a limit. Returns whether it has been active since the last poll.
  bool enforce_limits(bool check_disk);
  void end(Ending why);
  ProcessOutcome outcome();

 private:
  enum Channel { kOutput, kErrors, kStatus, kChannels };

  std::vector<std::string> command();
  void kill_tree() const;
  void enforce_disk_limit(const Usage& usage);

  Job job_;
  Level level_;
  ScratchDirectory scratch_;
  ControlGroup group_;
  std::set<FileIdentity> given_files_;
  pid_t pid_ = 0;
  int wait_status_ = 0;
  std::array<Descriptor, kChannels> pipes_;
  std::array<Transcript, kChannels> received_;
  std::optional<Ending> ended_for_;
  double cpu_seconds_ = 0;
  /// Time is tracked per process, since one that nobody waits for drops out of the tree's total.
  std::map<pid_t, double> seconds_by_process_;
  double seconds_seen_ = 0;
  uint64_t peak_memory_ = 0;
};

std::vector<ProcessOutcome> supervise(std::vector<Job> jobs, Level level);

}  // namespace warpmark::sandbox
