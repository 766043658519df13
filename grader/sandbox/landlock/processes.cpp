#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "sandbox/kernel_files.hpp"
#include "sandbox/landlock/services.hpp"

namespace warpmark::landlock {
namespace {

/// A negative id names a process group, which is judged by its leader.
void expect_own_process(Call& call) {
  const std::string id = std::to_string(std::labs(call.integer(0)));
  const uint64_t tracer = sandbox::number_in("/proc/" + id + "/status", "TracerPid:", 0);
  if (tracer != static_cast<uint64_t>(getpid())) call.answer(-ESRCH);
}

}  // namespace

void serve_processes(Services& services) {
  constexpr int kSchedSetattr = 314;
  // An id of 0 means the caller or its group, and needs no check.
  const sandbox::Filter::Condition names_another{0, sandbox::Filter::Condition::kIsNot, 0};
  for (const long call :
       {SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_prlimit64,
        SYS_sched_setaffinity, SYS_sched_setparam, SYS_sched_setscheduler, kSchedSetattr})
    services[call] = {.on_entry = expect_own_process, .when = names_another};
}

}  // namespace warpmark::landlock
