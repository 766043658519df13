#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/process.hpp"

namespace warpmark::sandbox {

struct Mount {
  fs::path host;
  fs::path inside;
  bool writable = false;
};

/// Limits apply to the whole tree. Time is CPU time, so that load does not change the outcome.
struct Limits {
  double cpu_seconds = 60;
  uint64_t memory_bytes = 2 * kGiB;
  /// Threads count as processes.
  uint64_t processes = 256;
  /// The writable mounts and /tmp may each hold this much. 0 lifts the limit on a file's size, and
  /// is meant for a job without writable mounts.
  uint64_t disk_bytes = 256 * kMiB;
  uint64_t output_bytes = 4 * kMiB;
  /// A nonzero value is the total sleep allowed, in place of a few seconds at a time.
  double sleep_seconds = 0;
};

struct Job {
  std::vector<std::string> command;
  fs::path directory = "/";
  std::map<std::string, std::string> environment;
  std::vector<Mount> mounts;

  /// These host folders are hidden wherever they lie inside a mount.
  std::vector<fs::path> hidden;
  /// The keys are the descriptor numbers that the job sees.
  std::map<int, Descriptor> descriptors;
  Limits limits;
  /// An interactive job reads warpmark's input, and its output is passed on as it arrives.
  bool interactive = false;
  std::vector<fs::path> devices;
};

/// Returns a phrase without a subject, such as "used more than its 20 s of CPU time".
std::string describe(const ProcessOutcome& outcome, const Limits& limits);

/// Runs jobs concurrently. When all stay idle, the first is ended as Blocked. Throws CannotRun.
std::vector<ProcessOutcome> run_together(std::vector<Job> jobs);
ProcessOutcome run(Job job);

/// Returns the bytes that are free both on the machine and in this process's cgroups.
uint64_t available_memory();

}  // namespace warpmark::sandbox
