#include "sandbox/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "sandbox/command_line.hpp"
#include "sandbox/filter.hpp"
#include "sandbox/kernel_files.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace warpmark::sandbox {

Process::Process(Job job, Level level) : job_(std::move(job)), level_(level), group_(job_.limits) {
  for (const auto& [number, file] : job_.descriptors) given_files_.insert(identity_of(file));
  if (!job_.interactive)
    job_.descriptors.try_emplace(STDIN_FILENO, open("/dev/null", O_RDONLY | O_CLOEXEC));
  constexpr std::array<int, kChannels> kNumbers{STDOUT_FILENO, STDERR_FILENO, kStatusDescriptor};
  for (size_t channel = 0; channel < kChannels; ++channel) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("make a pipe");
    pipes_.at(channel) = Descriptor(ends[0]);
    job_.descriptors[kNumbers.at(channel)] = Descriptor(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    received_.at(channel) = Transcript(channel == kStatus ? kMiB : job_.limits.output_bytes);
  }
  // Making the command adds descriptors, so it comes first.
  const std::vector<std::string> words = command();
  pid_ = spawn(words, {.descriptors = std::exchange(job_.descriptors, {}),
                       .control_groups = group_.join_descriptors()});
}

std::vector<std::string> Process::command() {
  fs::create_directory(scratch_.path() / "tmp");
  if (level_ != Level::Bubblewrap) return landlock_command(job_, level_, scratch_.path());
  if (Filter::is_supported()) job_.descriptors[kFilterDescriptor] = Filter().file();
  return bubblewrap_command(job_, scratch_.path());
}

Process::~Process() {
  if (!is_running()) return;
  kill_tree();
  // The job's folders are removed next, so this waits until nothing can write there.
  constexpr int kMostMilliseconds = 2000;
  for (const Descriptor& pipe : pipes_) {
    pollfd closed{pipe.get(), 0, 0};
    if (pipe.is_open()) poll(&closed, 1, kMostMilliseconds);
  }
  waitpid(pid_, nullptr, 0);
}

/// Children are killed explicitly, as a new one may not have set its parent-death signal yet.
void Process::kill_tree() const {
  kill(pid_, SIGSTOP);
  const std::string children = read_quietly(fmt::format("/proc/{0}/task/{0}/children", pid_));
  for (const std::string& child : split_words(children)) kill(std::stoi(child), SIGKILL);
  kill(-pid_, SIGKILL);
}

void Process::add_descriptors(std::vector<pollfd>& watched) const {
  for (const Descriptor& pipe : pipes_) {
    if (pipe.is_open()) watched.push_back({pipe.get(), POLLIN, 0});
  }
}

void Process::collect() {
  std::array<char, 1 << 16> block{};
  for (size_t channel = 0; channel < kChannels; ++channel) {
    if (!pipes_.at(channel).is_open()) continue;
    const ssize_t bytes = read(pipes_.at(channel).get(), block.data(), block.size());
    if (bytes == 0) pipes_.at(channel).close();
    if (bytes <= 0) continue;
    if (channel != kStatus && received_[kOutput].received() + received_[kErrors].received() >
                                  std::max(job_.limits.output_bytes, kEndlessOutput)) {
      end(Ending::OutputLimit);
      continue;
    }
    received_.at(channel).add({block.data(), static_cast<size_t>(bytes)});
    if (job_.interactive && channel != kStatus) {
      std::FILE* stream = channel == kOutput ? stdout : stderr;
      std::fwrite(block.data(), 1, bytes, stream);
      std::fflush(stream);
    }
  }
  // The first process holds the pipes open until the whole tree has ended.
  if (!is_running() || std::ranges::any_of(pipes_, &Descriptor::is_open)) return;
  waitpid(std::exchange(pid_, 0), &wait_status_, 0);
  if (const auto overrun = group_.overrun()) end(*overrun);
  enforce_disk_limit({});
}

bool Process::enforce_limits(bool check_disk) {
  if (!is_running()) return false;
  const Usage usage = usage_of_tree(pid_);
  peak_memory_ = std::max(peak_memory_, usage.memory_bytes);
  for (const auto& [id, seconds] : usage.processes) {
    double& known = seconds_by_process_[id];
    seconds_seen_ += std::max(seconds - known, 0.0);
    known = std::max(known, seconds);
  }
  // The margin lets the kernel's limit fire first, so a single process can report where it was.
  if (std::max(usage.cpu_seconds, seconds_seen_) > job_.limits.cpu_seconds + 2)
    end(Ending::CpuLimit);
  if (usage.memory_bytes > job_.limits.memory_bytes) end(Ending::MemoryLimit);
  if (usage.threads > job_.limits.processes) end(Ending::ProcessLimit);
  if (check_disk) enforce_disk_limit(usage);
  return std::exchange(cpu_seconds_, usage.cpu_seconds) != usage.cpu_seconds || usage.busy;
}

void Process::enforce_disk_limit(const Usage& usage) {
  uint64_t most = disk_usage(scratch_.path() / "tmp");
  if (!job_.interactive) {
    most = std::max(most, nameless_bytes(usage, given_files_));
    for (const Mount& mount : job_.mounts) {
      if (mount.writable) most = std::max(most, disk_usage(mount.host));
    }
  }
  if (most > std::max(job_.limits.disk_bytes, kMiB)) end(Ending::DiskLimit);
}

void Process::end(Ending why) {
  if (!ended_for_) ended_for_ = why;
  if (is_running()) kill_tree();
}

ProcessOutcome Process::outcome() {
  ProcessOutcome outcome{Ending::Exited, WEXITSTATUS(wait_status_), received_[kOutput].take(),
                         received_[kErrors].take(), peak_memory_};
  const std::string status = received_[kStatus].take();
  if (contains(status, kTooManyProcesses)) end(Ending::ProcessLimit);
  if (ended_for_) {
    outcome.ending = *ended_for_;
    return outcome;
  }
  if (!contains(status, kHasEnded) || contains(status, kHasFailed)) {
    throw CannotRun(fmt::format("{} could not start the program: {}",
                                level_ == Level::Bubblewrap ? "bubblewrap" : "warpmark-landlock",
                                printable(trim(outcome.errors), 300)));
  }
  if (outcome.status > kSignalBase && outcome.status <= kSignalBase + SIGSYS) {
    outcome.status -= kSignalBase;
    outcome.ending = Ending::Signalled;
    if (outcome.status == SIGXCPU) outcome.ending = Ending::CpuLimit;
    if (outcome.status == SIGXFSZ) outcome.ending = Ending::DiskLimit;
  }
  return outcome;
}

}  // namespace warpmark::sandbox
