#include "sandbox/usage.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "sandbox/kernel_files.hpp"
#include "support/text.hpp"

namespace warpmark::sandbox {
namespace {

/// Returns the fields from the state on, since the name before it may hold any character.
std::vector<std::string> stat_fields(const fs::path& folder) {
  const std::string text = read_quietly(folder / "stat");
  std::vector<std::string> fields = split_words(text.substr(text.rfind(')') + 1));
  fields.resize(22, "0");
  return fields;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code gone;
  for (fs::directory_iterator entry(folder, gone); !gone && entry != fs::end(entry);
       entry.increment(gone))
    entries.push_back(entry->path());
  return entries;
}

/// The walk uses descriptors, since the job may replace a folder with a link at any moment.
uint64_t bytes_below(const fs::path& folder, int depth) {
  constexpr uint64_t kBlock = 4096;
  constexpr int kMostDepth = 200;
  constexpr uint64_t kOverAnyLimit = uint64_t{1} << 40;
  if (depth > kMostDepth) return kOverAnyLimit;
  const Descriptor held(open(folder.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status {};
  if (fstat(held.get(), &status) != 0) return 0;
  const fs::path place = "/proc/self/fd/" + std::to_string(held.get());
  constexpr mode_t kListable = S_IRUSR | S_IXUSR;
  if ((status.st_mode & kListable) != kListable) chmod(place.c_str(), status.st_mode | kListable);
  uint64_t bytes = 0;
  for (const fs::path& entry : entries_of(place)) {
    if (lstat(entry.c_str(), &status) != 0) continue;
    bytes += std::max<uint64_t>(status.st_blocks * 512, kBlock);
    if (S_ISDIR(status.st_mode)) bytes += bytes_below(entry, depth + 1);
  }
  return bytes;
}

}  // namespace

Usage usage_of_tree(pid_t root) {
  constexpr size_t kOwnTimes = 11;
  constexpr size_t kChildrensTimes = 13;
  constexpr size_t kResidentPages = 21;
  Usage usage;
  for (std::vector<pid_t> pending{root}; !pending.empty();) {
    const pid_t id = pending.back();
    pending.pop_back();
    if (usage.processes.contains(id)) continue;
    const fs::path process = "/proc/" + std::to_string(id);
    const std::vector<std::string> fields = stat_fields(process);
    const auto seconds_at = [&](size_t field) {
      return (std::stod(fields[field]) + std::stod(fields[field + 1])) /
             static_cast<double>(sysconf(_SC_CLK_TCK));
    };
    usage.processes[id] = seconds_at(kOwnTimes);
    usage.cpu_seconds += seconds_at(kOwnTimes) + seconds_at(kChildrensTimes);
    usage.memory_bytes += std::stoull(fields[kResidentPages]) * sysconf(_SC_PAGESIZE);
    for (const fs::path& thread : entries_of(process / "task")) {
      ++usage.threads;
      usage.busy = usage.busy || contains("RD", stat_fields(thread)[0]);
      for (const std::string& child : split_words(read_quietly(thread / "children")))
        pending.push_back(std::stoi(child));
    }
  }
  return usage;
}

uint64_t disk_usage(const fs::path& folder) { return bytes_below(folder, 0); }

FileIdentity identity_of(const Descriptor& file) {
  struct stat status {};
  fstat(file.get(), &status);
  return {status.st_dev, status.st_ino};
}

uint64_t nameless_bytes(const Usage& usage, std::set<FileIdentity> given) {
  uint64_t bytes = 0;
  for (const auto& [id, seconds] : usage.processes) {
    for (const fs::path& file : entries_of("/proc/" + std::to_string(id) + "/fd")) {
      struct stat status {};
      if (stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0 &&
          given.emplace(status.st_dev, status.st_ino).second)
        bytes += status.st_blocks * 512;
    }
  }
  return bytes;
}

}  // namespace warpmark::sandbox
