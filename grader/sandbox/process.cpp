#include "sandbox/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

#include "sandbox/command_line.hpp"
#include "sandbox/failure.hpp"
#include "sandbox/filter.hpp"
#include "sandbox/usage.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::sandbox {

Process::Process(Job job) : job_(std::move(job)) {
  std::array<Descriptor, kChannels> write_ends;
  for (size_t channel = 0; channel < kChannels; ++channel) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("make a pipe", errno);
    pipes_.at(channel) = Descriptor(ends[0]);
    write_ends.at(channel) = Descriptor(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    received_.at(channel) = Transcript(job_.limits.output_bytes);
  }
  if (Filter::is_supported()) job_.descriptors[kFilterDescriptor] = Filter().file();
  spawn(write_ends);
  job_.descriptors.clear();
}

void Process::spawn(std::array<Descriptor, kChannels>& write_ends) {
  std::vector<std::string> words = confining_command(job_);
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!job_.interactive)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, write_ends[kOutput].get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, write_ends[kErrors].get(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, write_ends[kStatus].get(), kStatusDescriptor);
  for (const auto& [number, descriptor] : job_.descriptors)
    posix_spawn_file_actions_adddup2(&actions, descriptor.get(), number);
  // Without an environment: the job could read that of bubblewrap's first process.
  std::array<char*, 1> environment{};
  const int error =
      posix_spawn(&pid_, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("start bubblewrap", error);
}

Process::~Process() {
  if (!is_running()) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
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
  // Bubblewrap holds the pipes until the tree is gone.
  if (!is_running() || std::ranges::any_of(pipes_, &Descriptor::is_open)) return;
  waitpid(std::exchange(pid_, 0), &wait_status_, 0);
  enforce_disk_limit();
}

bool Process::enforce_limits(bool check_disk) {
  if (!is_running()) return false;
  const Usage usage = usage_of_tree(pid_);
  peak_memory_ = std::max(peak_memory_, usage.memory_bytes);
  // The kernel's own limit comes first, and lets a single process say where it was.
  if (usage.cpu_seconds > job_.limits.cpu_seconds + 2) end(Ending::CpuLimit);
  if (usage.memory_bytes > job_.limits.memory_bytes) end(Ending::MemoryLimit);
  if (usage.threads > job_.limits.processes) end(Ending::ProcessLimit);
  if (check_disk) enforce_disk_limit();
  return std::exchange(cpu_seconds_, usage.cpu_seconds) != usage.cpu_seconds || usage.busy;
}

void Process::enforce_disk_limit() {
  for (const Mount& mount : job_.mounts) {
    if (mount.writable && !job_.interactive && disk_usage(mount.host) > job_.limits.disk_bytes)
      end(Ending::DiskLimit);
  }
}

void Process::end(Ending why) {
  if (!ended_for_) ended_for_ = why;
  if (is_running()) kill(pid_, SIGKILL);
}

Outcome Process::outcome() {
  Outcome outcome{Ending::Exited, WEXITSTATUS(wait_status_), received_[kOutput].take(),
                  received_[kErrors].take(), peak_memory_};
  if (ended_for_) {
    outcome.ending = *ended_for_;
    return outcome;
  }
  if (!contains(received_[kStatus].take(), "exit-code")) {
    throw CannotRun(fmt::format(
        "bubblewrap could not confine the program ({}). It needs version 0.8 or later, and "
        "user namespaces that ordinary users may make.",
        printable(trim(outcome.errors), 300)));
  }
  // Bubblewrap reports a signal as a shell does.
  constexpr int kSignalBase = 128;
  if (outcome.status > kSignalBase && outcome.status <= kSignalBase + SIGSYS) {
    outcome.status -= kSignalBase;
    outcome.ending = Ending::Signalled;
    if (outcome.status == SIGXCPU) outcome.ending = Ending::CpuLimit;
    if (outcome.status == SIGXFSZ) outcome.ending = Ending::DiskLimit;
  }
  return outcome;
}

}  // namespace warpmark::sandbox
