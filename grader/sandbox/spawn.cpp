#include "sandbox/spawn.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "sandbox/failure.hpp"

namespace warpmark::sandbox {
namespace {

/// All is prepared here, since the child shares the memory of a caller that may have threads.
struct Launch {
  std::vector<char*> arguments;
  std::vector<int> entrances;
  std::vector<int> strays;
  /// Copies above every number that is given out, so that no dup2 spoils a later one.
  std::map<int, Descriptor> copies;
  pid_t parent = getpid();
  volatile int error = 0;
};

[[noreturn]] void become(Launch& launch) {
  // Ctrl-C is for warpmark, which then ends the job in order.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launch.parent) _exit(1);
  // The supervisor does without a group that cannot be joined.
  for (const int entrance : launch.entrances) [[maybe_unused]] auto _ = write(entrance, "0", 1);
  for (const int stray : launch.strays) fcntl(stray, F_SETFD, FD_CLOEXEC);
  for (const auto& [number, copy] : launch.copies) dup2(copy.get(), number);
  std::array<char*, 1> environment{};
  execve(launch.arguments[0], launch.arguments.data(), environment.data());
  launch.error = errno;
  _exit(1);
}

/// posix_spawn cannot join a cgroup, and fork would copy the page tables of a large process.
[[gnu::noinline]] pid_t start(Launch& launch) {
  // NOLINTBEGIN(clang-analyzer-*fork,bugprone-unsafe-functions)
  const pid_t child = vfork();
  if (child == 0) become(launch);
  // NOLINTEND(clang-analyzer-*fork,bugprone-unsafe-functions)
  return child;
}

}  // namespace

pid_t spawn(std::vector<std::string> words, const std::map<int, Descriptor>& descriptors,
            const std::vector<int>& entrances) {
  Launch launch{.entrances = entrances};
  for (std::string& word : words) launch.arguments.push_back(word.data());
  launch.arguments.push_back(nullptr);
  for (const auto& [number, descriptor] : descriptors) {
    const int copy = fcntl(descriptor.get(), F_DUPFD_CLOEXEC, descriptors.rbegin()->first + 1);
    if (copy < 0) fail("hand a descriptor to " + words.front());
    launch.copies[number] = Descriptor(copy);
  }
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
    const int number = std::stoi(entry.path().filename());
    if (number != STDIN_FILENO) launch.strays.push_back(number);
  }
  const pid_t child = start(launch);
  if (child < 0) fail("start " + words.front());
  if (launch.error == 0) return child;
  waitpid(child, nullptr, 0);
  fail("start " + words.front(), launch.error);
}

}  // namespace warpmark::sandbox
