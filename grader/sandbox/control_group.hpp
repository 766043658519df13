#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sandbox/sandbox.hpp"

namespace warpmark::sandbox {

/// Caps a job's memory and processes between two polls of the supervisor, using children of the
/// caller's cgroups. The class does nothing where those cannot be created.
class ControlGroup {
 public:
  explicit ControlGroup(const Limits& limits);
  ~ControlGroup();
  ControlGroup(const ControlGroup&) = delete;
  ControlGroup& operator=(const ControlGroup&) = delete;

  bool limits_memory() const { return memory_ != nullptr; }
  bool limits_processes() const { return processes_ != nullptr; }
  /// A process joins the groups by writing "0" to each of these descriptors.
  std::vector<int> join_descriptors() const;
  std::optional<Ending> overrun() const;

  static void remove_abandoned();

 private:
  struct Child;

  uint64_t most_bytes_;
  std::shared_ptr<Child> memory_;
  std::shared_ptr<Child> processes_;
};

/// Respects CPU affinity (Slurm, taskset) and cgroup quotas.
unsigned usable_cores();

/// Counts the OOM kills in our cgroups that a shortage on the machine or container caused.
uint64_t memory_kills();

}  // namespace warpmark::sandbox
