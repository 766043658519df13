#include "sandbox/command_line.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "support/error.hpp"

namespace warpmark::sandbox {
namespace {

using Words = std::vector<std::string>;

constexpr std::array kSystem{
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"};

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

std::vector<fs::path> hidden_in(const Mount& mount, const Job& job) {
  std::vector<fs::path> found;
  const fs::path host = fs::weakly_canonical(mount.host);
  std::vector<fs::path> hidden = hidden_from_all_jobs();
  hidden.insert(hidden.end(), job.hidden.begin(), job.hidden.end());
  for (const fs::path& folder : hidden) {
    const fs::path secret = fs::weakly_canonical(folder);
    if (secret != host && is_within(secret, host) && fs::is_directory(secret))
      found.push_back(secret.lexically_relative(host));
  }
  return found;
}

void add_bubblewrap_mounts(Words& words, const Job& job) {
  std::vector<Mount> mounts;
  for (const char* path : kSystem) {
    if (fs::is_symlink(path)) {
      append(words, {"--symlink", fs::read_symlink(path), path});
    } else if (fs::exists(path)) {
      mounts.push_back({path, path});
    }
  }
  mounts.insert(mounts.end(), job.mounts.begin(), job.mounts.end());
  std::vector<fs::path> covers;
  const auto add = [&](const Words& source, const fs::path& place) {
    append(words, source);
    words.push_back(place);
    std::erase_if(covers, [&](const fs::path& cover) { return is_within(cover, place); });
  };
  for (const Mount& mount : mounts) {
    add({mount.writable ? "--bind" : "--ro-bind", mount.host}, mount.inside);
    for (const fs::path& secret : hidden_in(mount, job)) {
      add({"--tmpfs"}, mount.inside / secret);
      covers.push_back(mount.inside / secret);
    }
  }
  // The covering tmpfs mounts turn read-only last, as a later mount point may lie inside one.
  for (const fs::path& cover : covers) append(words, {"--remount-ro", cover});
}

/// The kernel's rlimits bound the job between two polls of the supervisor.
void add_program(Words& words, const Job& job, const Words& limits, const Words& environment) {
  const double cpu = std::ceil(job.limits.cpu_seconds);
  append(words, {"--", "prlimit", "--core=0", fmt::format("--cpu={}:{}", cpu, cpu + 1)});
  if (job.limits.disk_bytes > 0) words.push_back(fmt::format("--fsize={}", job.limits.disk_bytes));
  append(words, limits);
  append(words, {"env", "HOME=/tmp", "LC_ALL=C"});
  append(words, environment);
  for (const auto& [name, value] : job.environment)
    words.push_back(fmt::format("{}={}", name, value));
  append(words, job.command);
}

}  // namespace

Words bubblewrap_command(const Job& job, const fs::path& scratch) {
  const auto bubblewrap = find_program("bwrap");
  if (!bubblewrap) throw CannotRun("bubblewrap (bwrap) is not on PATH");
  Words words{*bubblewrap, "--unshare-all", "--die-with-parent", "--new-session"};
  append(words, {"--cap-drop", "ALL", "--json-status-fd", std::to_string(kStatusDescriptor)});
  if (job.descriptors.contains(kFilterDescriptor))
    append(words, {"--seccomp", std::to_string(kFilterDescriptor)});
  append(words, {"--proc", "/proc", "--dev", "/dev", "--bind", scratch / "tmp", "/tmp"});
  add_bubblewrap_mounts(words, job);
  for (const fs::path& device : job.devices) append(words, {"--dev-bind", device, device});
  // Root could write kernel settings in these folders even without capabilities.
  for (const char* settings : {"/proc/sys", "/proc/acpi", "/proc/driver", "/proc/fs", "/proc/scsi"})
    append(words, {"--ro-bind-try", settings, settings});
  append(words, {"--remount-ro", "/", "--remount-ro", "/dev", "--chdir", job.directory, "--setenv",
                 "PATH", "/usr/bin:/bin"});
  // The process limit is set inside the namespace, where only the job's processes count.
  add_program(words, job, {fmt::format("--nproc={}", 2 * job.limits.processes)}, {});
  return words;
}

Words landlock_command(const Job& job, Level level, const fs::path& scratch) {
  Words words{helper_directory() / "warpmark-landlock", name_of(level), scratch, job.directory,
              std::to_string(2 * job.limits.processes)};
  std::vector<Mount> mounts;
  for (const char* path : kSystem) {
    if (fs::exists(path)) mounts.push_back({path, path});
  }
  mounts.insert(mounts.end(), job.mounts.begin(), job.mounts.end());
  for (const Mount& mount : mounts) {
    append(words, {mount.writable ? "write" : "read", fs::absolute(mount.host), mount.inside});
    for (const fs::path& secret : hidden_in(mount, job))
      append(words, {"hide", fs::absolute(mount.host) / secret, mount.inside / secret});
  }
  for (const fs::path& device : job.devices) append(words, {"device", device, device});
  // LeakSanitizer needs ptrace, but the helper already traces the program.
  add_program(words, job, {}, {"ASAN_OPTIONS=detect_leaks=0"});
  return words;
}

}  // namespace warpmark::sandbox
