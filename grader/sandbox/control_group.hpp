#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sandbox/sandbox.hpp"

namespace warpmark::sandbox {

/// Has the kernel hold a job's memory and processes between two looks of the supervisor, in
/// children of the caller's own cgroups. It does nothing where those may not be made.
class ControlGroup {
 public:
  explicit ControlGroup(const Limits& limits);
  ~ControlGroup();
  ControlGroup(const ControlGroup&) = delete;
  ControlGroup& operator=(const ControlGroup&) = delete;

  bool limits_memory() const { return memory_ != nullptr; }
  bool limits_processes() const { return processes_ != nullptr; }
  /// A process joins by writing "0" to each.
  std::vector<int> entrances() const;
  /// Whether the kernel has had to enforce one of the two.
  std::optional<Ending> overrun() const;

  /// Removes the groups of a warpmark that was killed before it could.
  static void remove_abandoned();

 private:
  struct Child;

  uint64_t most_bytes_;
  std::shared_ptr<Child> memory_;
  std::shared_ptr<Child> processes_;
};

/// Those that this process may use, which under Slurm, taskset or a quota are not all of them.
unsigned usable_cores();

/// How many processes the kernel has killed in the caller's cgroup, or in a job's, because the
/// machine or the container lacked memory.
uint64_t memory_kills();

}  // namespace warpmark::sandbox
