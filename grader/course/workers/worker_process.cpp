#include "course/workers/worker_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <utility>

#include "sandbox/control_group.hpp"
#include "sandbox/sandbox.hpp"
#include "sandbox/usage.hpp"
#include "support/error.hpp"

namespace warpmark::workers {

WorkerProcess::WorkerProcess(const fs::path& program, const Message& settings) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail_to("make a socket");
  channel_ = Channel(Descriptor(ends[0]));
  // A worker outlives a killed coordinator, in order to remove its scratch files.
  ProcessOptions options{.environment = own_environment(), .is_killed_with_parent = false};
  options.descriptors.try_emplace(STDIN_FILENO, ends[1]);
  options.descriptors.try_emplace(STDOUT_FILENO, open("/dev/null", O_WRONLY | O_CLOEXEC));
  options.descriptors.try_emplace(STDERR_FILENO, fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  pid_ = spawn({program, "worker"}, options);
  channel_.send({{"scratch", scratch_.path().string()}});
  channel_.send(settings);
}

WorkerProcess::~WorkerProcess() {
  if (pid_ == 0) return;
  // The worker exits when the socket closes, but a stopped process must first be continued.
  channel_.close();
  kill(pid_, SIGCONT);
  for (int wait = 0; wait < 3000; ++wait) {
    if (waitpid(pid_, nullptr, WNOHANG) != 0) return;
    poll(nullptr, 0, 1);
  }
  stop();
}

double WorkerProcess::own_cpu_seconds() const {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

void WorkerProcess::restart_limits() {
  cpu_seconds_before_ = own_cpu_seconds();
  idle_seconds_ = 0;
}

std::optional<std::string> WorkerProcess::overrun(const WorkerLimits& limits, double seconds) {
  if (own_cpu_seconds() - cpu_seconds_before_ > limits.cpu_seconds)
    return fmt::format("used more than its {:g} s of CPU time", limits.cpu_seconds);
  uint64_t pages = 0;
  uint64_t resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid_)) >> pages >> resident_pages;
  if (resident_pages * sysconf(_SC_PAGESIZE) > limits.memory_bytes)
    return fmt::format("used more than its {} MiB of memory", limits.memory_bytes / kMiB);
  const sandbox::Usage tree = sandbox::usage_of_tree(pid_);
  const bool has_worked = std::exchange(tree_cpu_seconds_, tree.cpu_seconds) != tree.cpu_seconds;
  idle_seconds_ = has_worked || tree.busy ? 0 : idle_seconds_ + seconds;
  if (idle_seconds_ > limits.idle_seconds)
    return fmt::format("did nothing for {:g} s", limits.idle_seconds);
  return std::nullopt;
}

std::string WorkerProcess::stop() {
  // Sandboxed processes die with the worker that started them.
  kill(-pid_, SIGKILL);
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  sandbox::ControlGroup::remove_abandoned();
  return sandbox::describe(outcome_of(status), {});
}

}  // namespace warpmark::workers
