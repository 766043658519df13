#include "sandbox/sandbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>

#include "sandbox/process.hpp"
#include "support/interrupt.hpp"

namespace warpmark::sandbox {
namespace {

constexpr std::chrono::milliseconds kPollInterval{20};
constexpr int kPollsPerDiskCheck = 10;
/// Idleness is counted in polls, so that a suspended or starved supervisor blames no job.
constexpr int kIdlePollsUntilBlocked = 200;
/// These seconds of sleep end a job that wakes too rarely ever to reach its CPU limit.
constexpr double kMostSleep = 60;

}  // namespace

std::string describe(const ProcessOutcome& outcome, const Limits& limits) {
  switch (outcome.ending) {
    case Ending::Exited: return fmt::format("ended with exit status {}", outcome.status);
    case Ending::Signalled:
      return fmt::format("was ended by signal {} ({})", outcome.status, strsignal(outcome.status));
    case Ending::CpuLimit:
      return fmt::format("used more than its {:.0f} s of CPU time", limits.cpu_seconds);
    case Ending::Blocked: return "waited for something that never came";
    case Ending::MemoryLimit:
      return fmt::format("used more than its {} MiB of memory", limits.memory_bytes / kMiB);
    case Ending::ProcessLimit:
      return fmt::format("started more than {} processes and threads", limits.processes);
    case Ending::DiskLimit:
      return fmt::format("wrote more than {} MiB to files", limits.disk_bytes / kMiB);
    case Ending::OutputLimit:
      return fmt::format("printed more than {} MiB",
                         std::max(limits.output_bytes, kEndlessOutput) / kMiB);
  }
  return "";
}

std::vector<ProcessOutcome> supervise(std::vector<Job> jobs, Level level) {
  const bool may_wait = std::ranges::any_of(jobs, &Job::interactive);
  // Ctrl-C ends only the user's program, so that the job beside it can still report.
  const bool outlasts_interrupt = may_wait && jobs.size() > 1;
  const double sleep_seconds = jobs.front().limits.sleep_seconds;
  const std::chrono::duration<double> most_sleep(
      sleep_seconds > 0 ? sleep_seconds
                        : std::clamp(2 * jobs.front().limits.cpu_seconds, 4.0, kMostSleep));
  std::deque<Process> processes;
  for (Job& job : jobs) processes.emplace_back(std::move(job), level);

  auto next_poll = std::chrono::steady_clock::now() + kPollInterval;
  int polls = 0;
  int idle_polls = 0;
  int idle_in_all = 0;
  while (std::ranges::any_of(processes, &Process::is_running)) {
    std::vector<pollfd> watched;
    for (const Process& process : processes) process.add_descriptors(watched);
    poll(watched.data(), watched.size(), kPollInterval.count());
    if (outlasts_interrupt && hold_interrupt()) processes.front().end(Ending::Signalled);
    stop_if_interrupted();
    for (Process& process : processes) process.collect();
    if (std::chrono::steady_clock::now() < next_poll) continue;

    ++polls;
    bool worked = may_wait;
    for (Process& process : processes)
      worked |= process.enforce_limits(polls % kPollsPerDiskCheck == 0);
    idle_polls = worked ? 0 : idle_polls + 1;
    if (!worked) ++idle_in_all;
    const bool is_blocked = sleep_seconds == 0 && idle_polls >= kIdlePollsUntilBlocked;
    const auto first = std::ranges::find_if(processes, &Process::is_running);
    if ((is_blocked || idle_in_all * kPollInterval >= most_sleep) && first != processes.end()) {
      first->end(Ending::Blocked);
      idle_polls = idle_in_all = 0;
    }
    next_poll = std::chrono::steady_clock::now() + kPollInterval;
  }
  std::vector<ProcessOutcome> outcomes;
  outcomes.reserve(processes.size());
  for (Process& process : processes) outcomes.push_back(process.outcome());
  return outcomes;
}

std::vector<ProcessOutcome> run_together(std::vector<Job> jobs) {
  return supervise(std::move(jobs), level_for_job());
}

ProcessOutcome run(Job job) {
  std::vector<Job> jobs;
  jobs.push_back(std::move(job));
  return std::move(run_together(std::move(jobs)).front());
}

}  // namespace warpmark::sandbox
