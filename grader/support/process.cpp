#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace warpmark {
namespace {

/// The parent prepares everything, since a vfork child shares its memory and must not allocate.
struct Launch {
  std::vector<char*> arguments;
  std::vector<char*> environment;
  const ProcessOptions& options;
  std::vector<int> strays;
  /// These copies are numbered above every target, so that no dup2 overwrites a later source.
  std::map<int, Descriptor> copies;
  pid_t parent = getpid();
  volatile int error = 0;
};

[[noreturn]] void exec_child(Launch& launch) {
  // A separate process group keeps Ctrl-C from the child; warpmark ends the job itself.
  setpgid(0, 0);
  if (launch.options.is_killed_with_parent) prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launch.parent) _exit(1);
  // A failed join is ignored, since the supervisor also enforces the limits.
  for (const int group : launch.options.control_groups)
    [[maybe_unused]] auto _ = write(group, "0", 1);
  for (const int stray : launch.strays) fcntl(stray, F_SETFD, FD_CLOEXEC);
  for (const auto& [number, copy] : launch.copies) dup2(copy.get(), number);
  execve(launch.arguments[0], launch.arguments.data(), launch.environment.data());
  launch.error = errno;
  _exit(1);
}

/// vfork is used because posix_spawn cannot join a cgroup and fork copies large page tables.
[[gnu::noinline]] pid_t start(Launch& launch) {
  // NOLINTBEGIN(clang-analyzer-*fork,bugprone-unsafe-functions)
  const pid_t child = vfork();
  if (child == 0) exec_child(launch);
  // NOLINTEND(clang-analyzer-*fork,bugprone-unsafe-functions)
  return child;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

pid_t spawn(std::vector<std::string> command, const ProcessOptions& options) {
  const std::map<int, Descriptor>& descriptors = options.descriptors;
  std::vector<std::string> environment = options.environment;
  Launch launch{pointers_to(command), pointers_to(environment), options};
  for (const auto& [number, descriptor] : descriptors) {
    const int copy = fcntl(descriptor.get(), F_DUPFD_CLOEXEC, descriptors.rbegin()->first + 1);
    if (copy < 0) fail_to("hand a descriptor to " + command.front());
    launch.copies[number] = Descriptor(copy);
  }
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
    const int number = std::stoi(entry.path().filename());
    if (number != STDIN_FILENO) launch.strays.push_back(number);
  }
  const pid_t child = start(launch);
  if (child < 0) fail_to("start " + command.front());
  if (launch.error == 0) return child;
  waitpid(child, nullptr, 0);
  fail_to("start " + command.front(), launch.error);
}

std::vector<std::string> own_environment() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) entries.emplace_back(*entry);
  return entries;
}

ProcessOutcome run_tool(const std::vector<std::string>& command,
                        std::vector<std::string> environment) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("make a pipe");
  const Descriptor pipe(ends[0]);
  ProcessOptions options{.environment = std::move(environment)};
  options.descriptors.try_emplace(STDOUT_FILENO, ends[1]);
  options.descriptors.try_emplace(STDERR_FILENO, fcntl(ends[1], F_DUPFD_CLOEXEC, 0));
  options.descriptors.try_emplace(STDIN_FILENO, open("/dev/null", O_RDONLY | O_CLOEXEC));
  const pid_t child = spawn(command, options);
  options.descriptors.clear();
  std::string output;
  std::array<char, 4096> block{};
  for (ssize_t bytes = -1; bytes != 0;) {
    stop_if_interrupted();
    pollfd watched{pipe.get(), POLLIN, 0};
    bytes = poll(&watched, 1, 200) > 0 ? read(pipe.get(), block.data(), block.size()) : -1;
    output.append(block.data(), std::max<ssize_t>(bytes, 0));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  ProcessOutcome outcome = outcome_of(status);
  outcome.output = std::move(output);
  return outcome;
}

ProcessOutcome outcome_of(int wait_status) {
  if (WIFSIGNALED(wait_status)) return {Ending::Signalled, WTERMSIG(wait_status)};
  return {Ending::Exited, WEXITSTATUS(wait_status)};
}

}  // namespace warpmark
