#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

/// Every process that warpmark starts is started here.
namespace warpmark {

enum class Ending {
  Exited,
  Signalled,
  CpuLimit,
  Blocked,
  MemoryLimit,
  ProcessLimit,
  DiskLimit,
  OutputLimit
};

struct ProcessOutcome {
  Ending ending = Ending::Exited;
  /// The exit status or the signal.
  int status = 0;
  std::string output;
  std::string errors;
  uint64_t peak_memory_bytes = 0;

  bool succeeded() const { return ending == Ending::Exited && status == 0; }
};

struct ProcessOptions {
  /// The descriptors that the process gets, by their new numbers. It inherits only standard input.
  std::map<int, Descriptor> descriptors;
  /// Each entry has the form NAME=VALUE.
  std::vector<std::string> environment;
  /// The process writes to each of these descriptors to join a control group, before it starts.
  std::vector<int> control_groups;
  bool is_killed_with_parent = true;
};

/// Starts the program at the path `command[0]` in a process group of its own. Throws CannotRun.
pid_t spawn(std::vector<std::string> command, const ProcessOptions& options);

std::vector<std::string> own_environment();

/// Runs a trusted tool to its end, unconfined. Both of its outputs arrive in `output`.
ProcessOutcome run_tool(const std::vector<std::string>& command,
                        std::vector<std::string> environment = own_environment());

/// Turns a status from waitpid() into an outcome.
ProcessOutcome outcome_of(int wait_status);

}  // namespace warpmark
