#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "support/files.hpp"

namespace warpmark::sandbox {

struct Usage {
  double cpu_seconds = 0;
  uint64_t memory_bytes = 0;
  uint64_t threads = 0;
  /// Some thread is running, or waiting for a core or a disk.
  bool busy = false;
  /// Each process maps to its own CPU seconds, without its children's.
  std::map<pid_t, double> processes;
};

Usage usage_of_tree(pid_t root);

/// Each entry counts as at least one block, so that empty files fill the limit too.
uint64_t disk_usage(const fs::path& folder);

using FileIdentity = std::pair<dev_t, ino_t>;
FileIdentity identity_of(const Descriptor& file);
/// Sums the unlinked files that the processes hold open, except those in `given`.
uint64_t nameless_bytes(const Usage& usage, std::set<FileIdentity> given);

}  // namespace warpmark::sandbox
