#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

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
  /// This is the exit status, or the signal number if `ending` is Signalled.
  int status = 0;
  std::string output;
  std::string errors;
  uint64_t peak_memory_bytes = 0;

  bool succeeded() const { return ending == Ending::Exited && status == 0; }
};

struct ProcessOptions {
  /// The keys are the child's descriptor numbers. Otherwise it inherits only standard input.
  std::map<int, Descriptor> descriptors;
  std::vector<std::string> environment;
  /// The child joins a cgroup by writing to each of these descriptors before exec.
  std::vector<int> control_groups;
  bool is_killed_with_parent = true;
};

/// `command[0]` must be a path. The child gets its own process group. Throws CannotRun.
pid_t spawn(std::vector<std::string> command, const ProcessOptions& options);

std::vector<std::string> own_environment();

/// Runs a trusted tool unconfined. Both stdout and stderr arrive in `output`.
ProcessOutcome run_tool(const std::vector<std::string>& command,
                        std::vector<std::string> environment = own_environment());

ProcessOutcome outcome_of(int wait_status);

}  // namespace warpmark
