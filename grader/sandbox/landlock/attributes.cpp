#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "sandbox/landlock/services.hpp"

namespace warpmark::landlock {
namespace {

constexpr int kNone = -1;

struct Naming {
  int descriptor = kNone;
  int path = kNone;
  int flags = kNone;
};

/// The path passed is a /proc/self/fd entry, so the job cannot swap the file after the check.
using Change = std::function<long(const Call&, const char*)>;

std::string path_for_tracer(const Call& call, const Naming& naming, const View& view) {
  const std::string process = "/proc/" + std::to_string(call.thread());
  const int descriptor = naming.descriptor == kNone ? AT_FDCWD : call.integer(naming.descriptor);
  std::string base =
      process + (descriptor == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(descriptor));
  if (naming.path == kNone || call.argument(naming.path) == 0) return base;
  const std::string path = view.to_host(call.text(naming.path).value_or(""));
  constexpr std::string_view kSelf = "/proc/self";
  if (path.starts_with(kSelf)) return process + path.substr(kSelf.size());
  return path.empty() || path.starts_with('/') ? path : base + "/" + path;
}

Service changing(const View& view, Naming naming, const Change& change) {
  return {[&view, naming, change](Call& call) {
    const bool follows =
        naming.flags == kNone || (call.argument(naming.flags) & AT_SYMLINK_NOFOLLOW) == 0;
    const Descriptor file(open(path_for_tracer(call, naming, view).c_str(),
                               O_PATH | O_CLOEXEC | (follows ? 0 : O_NOFOLLOW)));
    if (!file.is_open()) return call.answer(-errno);
    const std::string held = "/proc/self/fd/" + std::to_string(file.get());
    std::error_code unknown;
    call.answer(view.is_writable(fs::read_symlink(held, unknown)) ? change(call, held.c_str())
                                                                  : -EROFS);
  }};
}

Change to_mode(int index) {
  return [index](const Call& call, const char* file) {
    return or_error(chmod(file, call.integer(index) & ACCESSPERMS));
  };
}

long set_length(const Call& call, const char* file) {
  return or_error(truncate(file, static_cast<off_t>(call.argument(1))));
}

long set_times(const Call& call, const char* file) {
  std::array<timespec, 2> times{};
  if (call.argument(2) == 0) return or_error(utimensat(AT_FDCWD, file, nullptr, 0));
  const std::optional<std::string> given = call.bytes(2, sizeof times);
  if (!given) return -EFAULT;
  std::memcpy(times.data(), given->data(), sizeof times);
  return or_error(utimensat(AT_FDCWD, file, times.data(), 0));
}

}  // namespace

void serve_attributes(Services& services, const View& view) {
  services[SYS_chmod] = changing(view, {.path = 0}, to_mode(1));
  services[SYS_fchmod] = changing(view, {.descriptor = 0}, to_mode(1));
  services[SYS_fchmodat] = changing(view, {.descriptor = 0, .path = 1}, to_mode(2));
  services[SYS_truncate] = changing(view, {.path = 0}, set_length);
  services[SYS_utimensat] = changing(view, {.descriptor = 0, .path = 1, .flags = 3}, set_times);
}

}  // namespace warpmark::landlock
