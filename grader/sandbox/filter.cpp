#include "sandbox/filter.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "support/error.hpp"

namespace warpmark::sandbox {
namespace {

using Condition = Filter::Condition;

void deny_administration(Filter& filter) {
  for (const char* call :
       {"acct", "chroot", "clock_settime", "delete_module", "finit_module", "init_module", "ioperm",
        "iopl", "kexec_file_load", "kexec_load", "open_by_handle_at", "quotactl", "reboot",
        "settimeofday", "swapoff", "swapon", "syslog", "vhangup"})
    filter.deny(call, EPERM);
}

/// A new user namespace would give the job every capability back.
void deny_namespaces(Filter& filter) {
  for (const char* call : {"fsconfig", "fsmount", "fsopen", "fspick", "mount", "mount_setattr",
                           "move_mount", "open_tree", "pivot_root", "setns", "umount2"})
    filter.deny(call, EPERM);
  for (const char* call : {"clone", "unshare"})
    filter.deny(call, EPERM, {Filter::has_bits(0, CLONE_NEWUSER)});
  // Seccomp cannot inspect clone3's flags, and on ENOSYS the C library falls back to clone.
  filter.deny("clone3", ENOSYS);
}

/// Libraries expect that a kernel may lack these interfaces, and fall back.
void deny_rare_interfaces(Filter& filter) {
  for (const char* call : {"add_key", "bpf", "fanotify_init", "io_uring_enter", "io_uring_register",
                           "io_uring_setup", "keyctl", "modify_ldt", "request_key", "userfaultfd"})
    filter.deny(call, ENOSYS);
  for (unsigned family = 0; family < AF_NETLINK; ++family) {
    if (family != AF_UNIX && family != AF_INET && family != AF_INET6)
      filter.deny("socket", EAFNOSUPPORT, {{0, Condition::kIs, family}});
  }
  filter.deny("socket", EAFNOSUPPORT, {{0, Condition::kIsAbove, AF_NETLINK}});
}

}  // namespace

bool Filter::is_supported() {
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, nullptr) != 0 && errno == EFAULT;
}

Filter::Filter(Start start) : context_(seccomp_init(SCMP_ACT_ALLOW)) {
  if (!context_) fail_to("make a seccomp filter", ENOMEM);
  // This denies 32-bit system calls, whose numbers differ.
  seccomp_attr_set(context_, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(ENOSYS));
  if (start == kEmpty) return;
  deny_administration(*this);
  deny_namespaces(*this);
  deny_rare_interfaces(*this);
  // These ioctls inject input into the user's terminal.
  for (const unsigned request : {TIOCSTI, TIOCLINUX})
    deny("ioctl", EPERM, {{1, Condition::kIs, request}});
  // Allocating past a file's end escapes the size limit and can fill a disk in one call.
  deny("fallocate", EOPNOTSUPP,
       {{1, Condition::kIs, FALLOC_FL_KEEP_SIZE, FALLOC_FL_KEEP_SIZE | FALLOC_FL_PUNCH_HOLE}});
}

Filter::~Filter() { seccomp_release(context_); }

void Filter::deny(const char* call, int error, Conditions conditions) {
  add(seccomp_syscall_resolve_name(call), SCMP_ACT_ERRNO(error), conditions);
}

void Filter::deny_from(int first_call, int error) {
  constexpr int kLastCall = 511;
  for (int call = first_call; call <= kLastCall; ++call) add(call, SCMP_ACT_ERRNO(error), {});
}

void Filter::trace(int call, const std::optional<Condition>& when) {
  if (when) return add(call, SCMP_ACT_TRACE(0), {*when});
  add(call, SCMP_ACT_TRACE(0), {});
}

void Filter::add(int call, uint32_t action, Conditions conditions) {
  if (call < 0) return;
  std::vector<scmp_arg_cmp> comparisons;
  for (const auto& [argument, kind, value, mask] : conditions) {
    comparisons.push_back(
        kind == Condition::kIs
            ? scmp_arg_cmp{argument, SCMP_CMP_MASKED_EQ, mask, value}
            : scmp_arg_cmp{argument, kind == Condition::kIsNot ? SCMP_CMP_NE : SCMP_CMP_GT, value});
  }
  const int error = seccomp_rule_add_array(
      context_, action, call, static_cast<unsigned>(comparisons.size()), comparisons.data());
  if (error != 0) fail_to("filter system call " + std::to_string(call), -error);
}

Descriptor Filter::file() const {
  Descriptor file(memfd_create("warpmark-filter", MFD_CLOEXEC));
  if (const int error = seccomp_export_bpf(context_, file.get()))
    fail_to("write a seccomp filter", -error);
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

void Filter::enforce() const {
  if (const int error = seccomp_load(context_)) fail_to("load a seccomp filter", -error);
}

}  // namespace warpmark::sandbox
