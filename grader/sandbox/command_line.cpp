#include "sandbox/command_line.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/error.hpp"

namespace warpmark::sandbox {
namespace {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// The system's programs and libraries, laid out as on the host.
std::vector<Mount> add_system(Words& words) {
  std::vector<Mount> mounts;
  for (const char* path : {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives",
                           "/etc/ld.so.cache"}) {
    if (fs::is_symlink(path)) {
      append(words, {"--symlink", fs::read_symlink(path), path});
    } else if (fs::exists(path)) {
      mounts.push_back({path, path});
    }
  }
  return mounts;
}

void add_mounts(Words& words, const Job& job) {
  std::vector<Mount> mounts = add_system(words);
  mounts.insert(mounts.end(), job.mounts.begin(), job.mounts.end());
  for (const Mount& mount : mounts) {
    append(words, {mount.writable ? "--bind" : "--ro-bind", mount.host, mount.inside});
    const fs::path host = fs::weakly_canonical(mount.host);
    for (const fs::path& folder : job.hidden) {
      const fs::path secret = fs::weakly_canonical(folder);
      if (secret == host || !is_within(secret, host) || !fs::is_directory(secret)) continue;
      append(words, {"--size", "4096", "--tmpfs", mount.inside / secret.lexically_relative(host)});
    }
  }
}

/// These limits hold between two looks of the supervisor. They are set inside, where the count of
/// processes is the sandbox's own.
Words limiting_prefix(const Limits& limits) {
  const double cpu = std::ceil(limits.cpu_seconds);
  Words words{"prlimit", "--core=0", fmt::format("--cpu={}:{}", cpu, cpu + 1),
              fmt::format("--nproc={}", 2 * limits.processes)};
  if (limits.disk_bytes > 0) words.push_back(fmt::format("--fsize={}", limits.disk_bytes));
  return words;
}

}  // namespace

Words confining_command(const Job& job) {
  const auto bubblewrap = find_program("bwrap");
  if (!bubblewrap) {
    throw CannotRun(
        "bubblewrap (bwrap) is not on PATH, and warpmark runs no submission unconfined. "
        "Install the package bubblewrap, or run ./dev build.");
  }
  Words words{*bubblewrap,
              "--unshare-all",
              "--die-with-parent",
              "--new-session",
              "--cap-drop",
              "ALL",
              "--clearenv",
              "--json-status-fd",
              std::to_string(kStatusDescriptor),
              "--proc",
              "/proc",
              "--dev",
              "/dev",
              "--size",
              std::to_string(std::max(job.limits.disk_bytes, kMiB)),
              "--tmpfs",
              "/tmp"};
  if (job.descriptors.contains(kFilterDescriptor))
    append(words, {"--seccomp", std::to_string(kFilterDescriptor)});
  add_mounts(words, job);
  for (const fs::path& device : job.devices) append(words, {"--dev-bind", device, device});
  append(words, {"--remount-ro", "/", "--remount-ro", "/dev", "--chdir", job.directory, "--setenv",
                 "PATH", "/usr/bin:/bin", "--"});
  append(words, limiting_prefix(job.limits));
  append(words, {"env", "HOME=/tmp", "LC_ALL=C"});
  for (const auto& [name, value] : job.environment)
    words.push_back(fmt::format("{}={}", name, value));
  append(words, job.command);
  return words;
}

}  // namespace warpmark::sandbox
