#include "sandbox/usage.hpp"

#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "sandbox/sandbox.hpp"
#include "support/text.hpp"

namespace warpmark::sandbox {
namespace {

/// Empty for a process that has gone.
std::string read_quietly(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// The fields of a stat file from the state on; the name before it may hold any character.
std::vector<std::string> stat_fields(const fs::path& folder) {
  const std::string text = read_quietly(folder / "stat");
  std::vector<std::string> fields = split_words(text.substr(text.rfind(')') + 1));
  fields.resize(22, "0");
  return fields;
}

/// The number after `label`, or `otherwise` where there is none (cgroups write "max").
uint64_t number_in(const fs::path& file, std::string_view label, uint64_t otherwise) {
  const std::string text = "\n" + read_quietly(file);
  const size_t at = text.find(std::string("\n").append(label));
  uint64_t number = 0;
  return at != std::string::npos && std::istringstream(text.substr(at + 1 + label.size())) >> number
             ? number
             : otherwise;
}

uint64_t room_in_cgroup(const fs::path& folder, bool version_2) {
  const uint64_t limit =
      number_in(folder / (version_2 ? "memory.max" : "memory.limit_in_bytes"), "", UINT64_MAX);
  // The file cache gives way when it must, so it does not count as used.
  const uint64_t used = number_in(folder / "memory.stat", version_2 ? "anon " : "total_rss ", 0) +
                        number_in(folder / "memory.stat", version_2 ? "shmem " : "total_shmem ", 0);
  return limit - std::min(limit, used);
}

/// The folders that limit this process's memory, the innermost last, and whether each is of
/// version 2.
std::vector<std::pair<fs::path, bool>> own_cgroups() {
  std::vector<std::pair<fs::path, bool>> folders;
  for (const std::string& line : split(read_quietly("/proc/self/cgroup"), '\n')) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3 || (!fields[1].empty() && fields[1] != "memory")) continue;
    fs::path folder = fs::path("/sys/fs/cgroup") / fields[1];
    for (const fs::path& step : fs::path(fields[2])) {
      if (step != "/") folder /= step;
      folders.emplace_back(folder, fields[1].empty());
    }
  }
  return folders;
}

}  // namespace

Usage usage_of_tree(pid_t root) {
  constexpr size_t kFirstTime = 11;
  constexpr size_t kResidentPages = 21;
  Usage usage;
  for (std::vector<std::string> pending{std::to_string(root)}; !pending.empty();) {
    const fs::path process = fs::path("/proc") / pending.back();
    pending.pop_back();
    const std::vector<std::string> fields = stat_fields(process);
    for (size_t i = kFirstTime; i < kFirstTime + 4; ++i) {
      usage.cpu_seconds += std::stod(fields[i]) / static_cast<double>(sysconf(_SC_CLK_TCK));
    }
    usage.memory_bytes += std::stoull(fields[kResidentPages]) * sysconf(_SC_PAGESIZE);
    std::error_code gone;
    for (fs::directory_iterator thread(process / "task", gone); !gone && thread != fs::end(thread);
         thread.increment(gone)) {
      ++usage.threads;
      usage.busy = usage.busy || contains("RD", stat_fields(thread->path())[0]);
      for (const std::string& child : split_words(read_quietly(thread->path() / "children")))
        pending.push_back(child);
    }
  }
  return usage;
}

uint64_t disk_usage(const fs::path& folder) {
  constexpr uint64_t kBlock = 4096;
  uint64_t bytes = 0;
  std::error_code gone;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         gone);
  for (; !gone && entry != fs::end(entry); entry.increment(gone)) {
    struct stat status {};
    if (lstat(entry->path().c_str(), &status) == 0)
      bytes += std::max<uint64_t>(status.st_blocks * 512, kBlock);
  }
  return bytes;
}

uint64_t available_memory() {
  uint64_t available = number_in("/proc/meminfo", "MemAvailable:", 0) * 1024;
  for (const auto& [folder, version_2] : own_cgroups())
    available = std::min(available, room_in_cgroup(folder, version_2));
  return available;
}

unsigned usable_cores() {
  cpu_set_t allowed;
  uint64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  for (const auto& [folder, version_2] : own_cgroups()) {
    uint64_t quota = 0;
    uint64_t period = 0;
    if (version_2 && std::istringstream(read_quietly(folder / "cpu.max")) >> quota >> period)
      cores = std::clamp<uint64_t>(quota / std::max<uint64_t>(period, 1), 1, cores);
  }
  return static_cast<unsigned>(cores);
}

uint64_t memory_kills() {
  uint64_t kills = 0;
  for (const auto& [folder, version_2] : own_cgroups())
    kills = number_in(folder / (version_2 ? "memory.events" : "memory.oom_control"), "oom_kill ",
                      kills);
  return kills;
}

}  // namespace warpmark::sandbox
