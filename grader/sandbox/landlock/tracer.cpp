#include "sandbox/landlock/tracer.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "support/error.hpp"

namespace warpmark::landlock {
namespace {

constexpr long kOptions = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD |
                          PTRACE_O_TRACEEXEC | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                          PTRACE_O_TRACEVFORK;
constexpr int kReturnSignal = SIGTRAP | 0x80;
constexpr int kStopEvent = 128;

pid_t start_traced(const std::function<void()>& job) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("make a pipe");
  const Descriptor waiting(ends[0]);
  Descriptor starting(ends[1]);
  // Changing the user clears the dumpable flag, without which the child cannot be traced.
  prctl(PR_SET_DUMPABLE, 1);
  const pid_t child = fork();
  if (child < 0) fail_to("start a process");
  char go = 0;
  if (child == 0) {
    starting.close();
    if (::read(waiting.get(), &go, 1) == 1) job();
    _exit(1);
  }
  prctl(PR_SET_DUMPABLE, 0);
  if (ptrace(PTRACE_SEIZE, child, nullptr, kOptions) != 0 || write(starting.get(), &go, 1) != 1)
    fail_to("trace a child process");
  return child;
}

class Tracer {
 public:
  explicit Tracer(const Services& services) : services_(services) {}
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  /// Threads that are still being created are killed at their first stop.
  ~Tracer() {
    for (const auto& [thread, call] : threads_) kill(thread, SIGKILL);
    int status = 0;
    for (pid_t thread = 0; (thread = waitpid(-1, &status, __WALL)) > 0;) {
      if (WIFSTOPPED(status)) kill(thread, SIGKILL);
    }
  }

  std::optional<int> follow(pid_t first, size_t most_threads) {
    while (threads_.size() <= most_threads) {
      int status = 0;
      const pid_t thread = waitpid(-1, &status, __WALL);
      if (thread < 0) fail_to("wait for the job");
      if (WIFSTOPPED(status)) {
        handle_stop(thread, WSTOPSIG(status), status >> 16);
        continue;
      }
      threads_.erase(thread);
      if (thread == first) return status;
    }
    return std::nullopt;
  }

 private:
  void handle_stop(pid_t thread, int signal, int event) {
    std::optional<Call>& awaited = threads_[thread];
    if (event == PTRACE_EVENT_SECCOMP) return enter(thread, awaited);
    if (signal == kReturnSignal && awaited) leave(*awaited);
    awaited.reset();
    if (event == PTRACE_EVENT_EXEC) forget_former_id(thread);
    const bool stays_stopped = event == kStopEvent && signal != SIGTRAP;
    const long delivered = event == 0 && signal != kReturnSignal ? signal : 0;
    ptrace(stays_stopped ? PTRACE_LISTEN : PTRACE_CONT, thread, nullptr, delivered);
  }

  void enter(pid_t thread, std::optional<Call>& awaited) const {
    Call call(thread);
    if (const auto found = services_.find(call.number()); found != services_.end()) {
      if (found->second.on_entry) found->second.on_entry(call);
      if (found->second.on_return) call.await_return();
    }
    if (call.resume()) awaited = call;
  }

  void leave(const Call& call) const {
    const auto& on_return = services_.at(call.number()).on_return;
    call.finish(on_return ? on_return(call, call.result()) : call.result());
  }

  /// A thread that calls execve takes the id of its process.
  void forget_former_id(pid_t thread) {
    unsigned long former = thread;
    ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &former);
    if (static_cast<pid_t>(former) != thread) threads_.erase(static_cast<pid_t>(former));
  }

  const Services& services_;
  std::map<pid_t, std::optional<Call>> threads_;
};

}  // namespace

std::optional<int> trace(const std::function<void()>& job, const Services& services,
                         size_t most_threads) {
  // Orphans stay below the helper, where the supervisor counts them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t first = start_traced(job);
  return Tracer(services).follow(first, most_threads);
}

}  // namespace warpmark::landlock
