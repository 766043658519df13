#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/process.hpp"

/// Confined process trees: no network, no home, and of the host's files only the system's
/// programs and what the job is given.
namespace warpmark::sandbox {

struct Mount {
  fs::path host;
  fs::path inside;
  bool writable = false;
};

/// For the whole tree. Time is CPU time, so that a loaded machine does not change the outcome.
struct Limits {
  double cpu_seconds = 60;
  uint64_t memory_bytes = 2 * kGiB;
  /// Threads count too.
  uint64_t processes = 256;
  /// In the writable mounts; /tmp holds as much again. 0 leaves files unlimited, for a job
  /// that has no writable mount.
  uint64_t disk_bytes = 256 * kMiB;
  uint64_t output_bytes = 4 * kMiB;
  /// Unless 0, it may sleep for this long in all, and not only for a few seconds at a time.
  double sleep_seconds = 0;
};

struct Job {
  std::vector<std::string> command;
  fs::path directory = "/";
  std::map<std::string, std::string> environment;
  std::vector<Mount> mounts;

  /// Host folders to cover up where they lie inside something that is mounted.
  std::vector<fs::path> hidden;
  /// Descriptors to hand over, by the number they get.
  std::map<int, Descriptor> descriptors;
  Limits limits;
  /// The job's output goes to warpmark's own as it comes, and it reads warpmark's input.
  bool interactive = false;
  /// Nodes below /dev that the job may use.
  std::vector<fs::path> devices;
};

/// "was ended by SIGSEGV", "used more than its 20 s of CPU time", ...
std::string describe(const ProcessOutcome& outcome, const Limits& limits);

/// Runs jobs side by side. When all of them sleep for long, the first is ended as Blocked.
/// Throws CannotRun where this machine cannot start them.
std::vector<ProcessOutcome> run_together(std::vector<Job> jobs);
ProcessOutcome run(Job job);

/// What new processes can get on this machine and in this control group.
uint64_t available_memory();

}  // namespace warpmark::sandbox
