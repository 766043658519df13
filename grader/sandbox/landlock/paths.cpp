#include <fcntl.h>
#include <sys/syscall.h>

#include "sandbox/landlock/services.hpp"

namespace warpmark::landlock {
namespace {

using Condition = sandbox::Filter::Condition;

Service translating(const View& view, const std::vector<int>& arguments) {
  return {[&view, arguments](Call& call) {
    for (const int index : arguments) {
      const std::optional<std::string> path = call.text(index);
      if (!path) continue;
      if (const std::string host = view.to_host(*path); host != *path) call.replace(index, host);
    }
  }};
}

/// `buffer` is the index of the argument that receives a path; the next argument is its size.
auto translating_back(const View& view, int buffer, bool ends_with_nul) {
  return [&view, buffer, ends_with_nul](const Call& call, long length) {
    const auto host =
        length > 0 ? call.bytes(buffer, length - (ends_with_nul ? 1 : 0)) : std::nullopt;
    if (!host) return length;
    std::string inside = view.to_inside(*host);
    if (ends_with_nul) inside += '\0';
    const bool is_written =
        inside.size() <= call.argument(buffer + 1) && call.write(call.argument(buffer), inside);
    return is_written ? static_cast<long>(inside.size()) : length;
  };
}

}  // namespace

void serve_paths(Services& services, const View& view) {
  for (const long call : {SYS_access, SYS_chdir, SYS_creat, SYS_execve, SYS_getxattr, SYS_lgetxattr,
                          SYS_listxattr, SYS_llistxattr, SYS_lstat, SYS_mkdir, SYS_mknod, SYS_open,
                          SYS_readlink, SYS_rmdir, SYS_stat, SYS_statfs, SYS_unlink})
    services[call] = translating(view, {0});
  // The headers of old distributions lack these numbers.
  constexpr int kRenameat2 = 316, kExecveat = 322, kStatx = 332, kFaccessat2 = 439;
  for (const long call :
       {kExecveat, SYS_faccessat, kFaccessat2, SYS_inotify_add_watch, SYS_mkdirat, SYS_mknodat,
        SYS_newfstatat, SYS_openat, SYS_readlinkat, kStatx, SYS_unlinkat})
    services[call] = translating(view, {1});
  for (const long call : {SYS_link, SYS_rename, SYS_symlink})
    services[call] = translating(view, {0, 1});
  for (const long call : {SYS_linkat, SYS_renameat, kRenameat2})
    services[call] = translating(view, {1, 3});
  services[SYS_symlinkat] = translating(view, {0, 2});

  // With AT_EMPTY_PATH the call acts as fstat and needs no translation.
  services[SYS_newfstatat].when = {3, Condition::kIs, 0, AT_EMPTY_PATH};
  services[SYS_getcwd].on_return = translating_back(view, 0, true);
  services[SYS_readlink].on_return = translating_back(view, 1, false);
  services[SYS_readlinkat].on_return = translating_back(view, 2, false);
}

}  // namespace warpmark::landlock
