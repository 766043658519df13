#include "sandbox/landlock/user.hpp"

#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "support/error.hpp"

namespace warpmark::landlock {
namespace {

/// No distribution assigns this id, and containers with 65536 ids include it.
constexpr uid_t kJobUser = 65533;

struct Capabilities {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{};
};

/// warpmark and its scratch folders may lie where only root can go; Landlock still decides what the
/// job may open there. Containers grant only CAP_DAC_OVERRIDE.
int capability_to_pass_folders() {
  Capabilities own;
  syscall(SYS_capget, &own.header, own.sets.data());
  for (const int capability : {CAP_DAC_READ_SEARCH, CAP_DAC_OVERRIDE}) {
    if ((own.sets[0].permitted & CAP_TO_MASK(capability)) != 0) return capability;
  }
  return -1;
}

void keep_only(int capability) {
  Capabilities kept;
  const uint32_t mask = capability < 0 ? 0 : CAP_TO_MASK(capability);
  kept.sets[0] = {mask, mask, mask};
  if (syscall(SYS_capset, &kept.header, kept.sets.data()) != 0) fail_to("drop capabilities");
  if (capability >= 0) prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, capability, 0, 0);
}

void hand_over(const fs::path& path) {
  struct stat status {};
  // Hard-linked files are skipped, since their other name may lie outside the job's folders.
  if (lstat(path.c_str(), &status) != 0 || (!S_ISDIR(status.st_mode) && status.st_nlink > 1))
    return;
  if (lchown(path.c_str(), kJobUser, kJobUser) != 0) fail_to("hand over " + path.string());
  if (!S_ISDIR(status.st_mode)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) hand_over(entry);
}

/// Chowning the pipes lets the job open /dev/stdout, and proves that the id exists.
bool may_change_user() {
  return fchown(STDOUT_FILENO, kJobUser, kJobUser) == 0 &&
         fchown(STDERR_FILENO, kJobUser, kJobUser) == 0 && setgroups(0, nullptr) == 0 &&
         prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) == 0;
}

}  // namespace

void drop_privileges(const View& view) {
  const int capability = geteuid() == 0 ? capability_to_pass_folders() : -1;
  if (capability >= 0 && may_change_user()) {
    for (const Place& place : view.places()) {
      if (place.access == Access::Write) hand_over(place.host);
    }
    if (setresgid(kJobUser, kJobUser, kJobUser) != 0 ||
        setresuid(kJobUser, kJobUser, kJobUser) != 0)
      fail_to("become another user");
  }
  keep_only(capability);
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) fail_to("give up privileges");
}

}  // namespace warpmark::landlock
