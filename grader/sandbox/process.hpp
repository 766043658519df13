#pragma once

#include <poll.h>

#include <array>
#include <optional>

#include "sandbox/sandbox.hpp"
#include "sandbox/transcript.hpp"

namespace warpmark::sandbox {

/// One running job. Destroying it ends the whole tree.
class Process {
 public:
  explicit Process(Job job);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  bool is_running() const { return pid_ > 0; }
  void add_descriptors(std::vector<pollfd>& watched) const;
  /// Takes what the job has written, and notices its end.
  void collect();
  /// Ends the job if it is over a limit. Returns whether it has worked since the last look.
  bool enforce_limits(bool check_disk);
  void end(Ending why);
  Outcome outcome();

 private:
  enum Channel { kOutput, kErrors, kStatus, kChannels };

  void spawn(std::array<Descriptor, kChannels>& write_ends);
  void enforce_disk_limit();

  Job job_;
  pid_t pid_ = 0;
  int wait_status_ = 0;
  std::array<Descriptor, kChannels> pipes_;
  std::array<Transcript, kChannels> received_;
  std::optional<Ending> ended_for_;
  double cpu_seconds_ = 0;
  uint64_t peak_memory_ = 0;
};

}  // namespace warpmark::sandbox
