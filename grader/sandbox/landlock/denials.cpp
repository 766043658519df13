#include <fcntl.h>
#include <linux/sockios.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <cerrno>

#include "sandbox/landlock/services.hpp"

namespace warpmark::landlock {
namespace {

using sandbox::Filter;
using Condition = Filter::Condition;

void deny_escaping_the_tracer(Filter& filter) {
  filter.deny("clone", EPERM, {Filter::has_bits(0, CLONE_UNTRACED)});
  filter.deny("ptrace", EPERM);
  // A seccomp listener would take precedence over the tracer.
  constexpr uint64_t kNewListener = 8;
  filter.deny("seccomp", EINVAL, {Filter::has_bits(1, kNewListener)});
  // Calls from this number on are newer than the services, and the C library can do without them.
  constexpr int kCachestat = 451;
  filter.deny_from(kCachestat, ENOSYS);
  for (const char* call :
       {"openat2", "pidfd_send_signal", "pidfd_getfd", "utime", "utimes", "futimesat"})
    filter.deny(call, ENOSYS);
  // MSG_FASTOPEN makes a send connect, which would bypass the check on connect.
  for (const auto& [call, flags] : {std::pair("sendto", 3U), {"sendmsg", 2}, {"sendmmsg", 3}})
    filter.deny(call, EOPNOTSUPP, {Filter::has_bits(flags, MSG_FASTOPEN)});
}

void deny_changes_to_files(Filter& filter) {
  // chown pretends to succeed, since cp -p and tar expect it to work.
  for (const char* call : {"chown", "fchown", "fchownat", "lchown"}) filter.deny(call, 0);
  for (const char* call :
       {"setxattr", "fsetxattr", "lsetxattr", "removexattr", "fremovexattr", "lremovexattr"})
    filter.deny(call, EOPNOTSUPP);
  // Before Linux 6.2, Landlock lets O_TRUNC empty a file that is not opened for writing.
  for (const auto& [call, flags] : {std::pair("open", 1U), {"openat", 2}}) {
    for (const unsigned mode : {O_RDONLY, O_ACCMODE})
      filter.deny(call, EACCES, {{flags, Condition::kIs, O_TRUNC | mode, O_TRUNC | O_ACCMODE}});
  }
}

void deny_reaching_other_processes(Filter& filter) {
  for (const char* call : {"mq_open", "mq_unlink", "msgctl", "msgget", "msgrcv", "msgsnd", "semctl",
                           "semget", "semop", "semtimedop", "shmat", "shmctl", "shmget"})
    filter.deny(call, ENOSYS);
  // Setting a descriptor's owner would let the job send SIGIO to any process.
  for (const unsigned command : {F_SETOWN, F_SETOWN_EX})
    filter.deny("fcntl", EPERM, {{1, Condition::kIs, command}});
  for (const unsigned request : {FIOSETOWN, SIOCSPGRP})
    filter.deny("ioctl", EPERM, {{1, Condition::kIs, request}});
  filter.deny("ioprio_set", EPERM);
  filter.deny("setpriority", EPERM, {{0, Condition::kIs, PRIO_USER}});
  filter.deny("setpriority", EPERM, {{1, Condition::kIsNot, 0}});
}

}  // namespace

void deny_the_rest(Filter& filter) {
  deny_escaping_the_tracer(filter);
  deny_changes_to_files(filter);
  deny_reaching_other_processes(filter);
}

}  // namespace warpmark::landlock
