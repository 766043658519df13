#pragma once

#include <sys/types.h>

#include <cstdint>

#include "support/files.hpp"

namespace warpmark::sandbox {

struct Usage {
  double cpu_seconds = 0;
  uint64_t memory_bytes = 0;
  uint64_t threads = 0;
  /// Some thread is running, or waiting for a core or a disk.
  bool busy = false;
};

/// Of a process and all below it, ended children included.
Usage usage_of_tree(pid_t root);
/// Each entry counts as at least one block, so that empty files fill the limit too.
uint64_t disk_usage(const fs::path& folder);
/// How many processes the kernel has killed in this control group for want of memory.
uint64_t memory_kills();
/// Those that this process may use, which under Slurm, taskset or a quota are not all of them.
unsigned usable_cores();

}  // namespace warpmark::sandbox
