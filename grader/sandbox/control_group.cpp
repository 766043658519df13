#include "sandbox/control_group.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <sstream>

#include "sandbox/kernel_files.hpp"
#include "support/text.hpp"

namespace warpmark::sandbox {

struct Group {
  fs::path folder;
  bool is_version_2 = false;
};

namespace {

constexpr std::string_view kPrefix = "warpmark-job-";

/// Cgroup v1 does not add a child's OOM kills to its parent's count, so they are summed here.
std::atomic<uint64_t> kills_in_children = 0;

/// Returns this process's cgroup and its ancestors, outermost first.
std::vector<Group> own_groups(const std::string& controller) {
  std::vector<Group> groups;
  for (const std::string& line : split(read_quietly("/proc/self/cgroup"), '\n')) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3 || (!fields[1].empty() && fields[1] != controller)) continue;
    fs::path folder = fs::path("/sys/fs/cgroup") / fields[1];
    for (const fs::path& step : fs::path(fields[2])) {
      if (step != "/") folder /= step;
      groups.push_back({folder, fields[1].empty()});
    }
  }
  return groups;
}

/// Returns the caller's cgroup only if its children already get the controller.
std::optional<Group> parent_for(const std::string& controller) {
  std::optional<Group> first;
  std::optional<Group> second;
  for (const Group& group : own_groups(controller)) (group.is_version_2 ? second : first) = group;
  if (first) return access((first->folder / "tasks").c_str(), F_OK) == 0 ? first : std::nullopt;
  if (second && contains(read_quietly(second->folder / "cgroup.subtree_control"), controller))
    return second;
  return std::nullopt;
}

/// A group stays locked while its creator lives, so an unlocked group is abandoned.
Descriptor lock(const fs::path& folder) {
  Descriptor held(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return flock(held.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(held) : Descriptor();
}

/// Removal is retried, since killed processes take a moment to leave the group.
void remove_group(const fs::path& folder, int most_milliseconds) {
  for (int waited = 0; rmdir(folder.c_str()) != 0 && errno == EBUSY && waited < most_milliseconds;
       ++waited)
    poll(nullptr, 0, 1);
}

uint64_t room_in(const Group& group) {
  const auto& [folder, is_version_2] = group;
  const uint64_t limit =
      number_in(folder / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"), "", UINT64_MAX);
  // The page cache is reclaimable, so it does not count as used.
  const fs::path figures = folder / "memory.stat";
  const uint64_t used = number_in(figures, is_version_2 ? "anon " : "total_rss ", 0) +
                        number_in(figures, is_version_2 ? "shmem " : "total_shmem ", 0);
  return limit - std::min(limit, used);
}

uint64_t kills_in(const Group& group, uint64_t otherwise) {
  return number_in(group.folder / (group.is_version_2 ? "memory.events" : "memory.oom_control"),
                   "oom_kill ", otherwise);
}

}  // namespace

struct ControlGroup::Child : Group {
  static std::shared_ptr<Child> of(const std::optional<Group>& parent) {
    if (!parent) return nullptr;
    // This shared lock keeps remove_abandoned() from seeing a group that is not yet locked.
    const Descriptor making(open(parent->folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    flock(making.get(), LOCK_SH | LOCK_NB);
    std::string name = parent->folder / (std::string(kPrefix) + "XXXXXX");
    if (!mkdtemp(name.data())) return nullptr;
    auto child = std::make_shared<Child>(Group{name, parent->is_version_2});
    return child->join_descriptor.is_open() ? child : nullptr;
  }

  // Joining through `tasks` (v1) avoids waiting for a kernel lock on all processes.
  explicit Child(const Group& group)
      : Group(group),
        held(lock(folder)),
        join_descriptor(open((folder / (is_version_2 ? "cgroup.procs" : "tasks")).c_str(),
                             O_WRONLY | O_CLOEXEC)) {}
  ~Child() { remove_group(folder, 5000); }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  bool set(const char* file, uint64_t value) const {
    return (std::ofstream(folder / file) << value << std::flush).good();
  }

  Descriptor held;
  Descriptor join_descriptor;
};

// Both limits lie well above the supervisor's, so a job ends the same way without cgroups.
ControlGroup::ControlGroup(const Limits& limits)
    : most_bytes_(limits.memory_bytes + limits.memory_bytes / 4 + 2 * limits.disk_bytes +
                  32 * kMiB),
      memory_(Child::of(parent_for("memory"))) {
  const std::optional<Group> parent = parent_for("pids");
  processes_ = parent && parent->is_version_2 ? memory_ : Child::of(parent);
  if (processes_ && !processes_->set("pids.max", 2 * limits.processes + 8)) processes_.reset();
  if (!memory_) return;
  const bool is_version_2 = memory_->is_version_2;
  if (!memory_->set(is_version_2 ? "memory.max" : "memory.limit_in_bytes", most_bytes_)) {
    memory_.reset();
    return;
  }
  memory_->set(is_version_2 ? "memory.swap.max" : "memory.memsw.limit_in_bytes",
               is_version_2 ? 0 : most_bytes_);
}

ControlGroup::~ControlGroup() {
  if (memory_ && !memory_->is_version_2 && overrun() != Ending::MemoryLimit)
    kills_in_children += kills_in(*memory_, 0);
}

std::vector<int> ControlGroup::join_descriptors() const {
  std::vector<int> join_descriptors;
  if (memory_) join_descriptors.push_back(memory_->join_descriptor.get());
  if (processes_ && processes_ != memory_)
    join_descriptors.push_back(processes_->join_descriptor.get());
  return join_descriptors;
}

std::optional<Ending> ControlGroup::overrun() const {
  // An OOM kill may also come from the machine's lack of memory, which is not the job's fault.
  if (memory_ && kills_in(*memory_, 0) > 0 &&
      (memory_->is_version_2 ? number_in(memory_->folder / "memory.events", "oom ", 0) > 0
                             : number_in(memory_->folder / "memory.max_usage_in_bytes", "", 0) >
                                   most_bytes_ - 8 * kMiB))
    return Ending::MemoryLimit;
  if (processes_ && number_in(processes_->folder / "pids.events", "max ", 0) > 0)
    return Ending::ProcessLimit;
  return std::nullopt;
}

void ControlGroup::remove_abandoned() {
  for (const char* controller : {"memory", "pids"}) {
    const std::optional<Group> parent = parent_for(controller);
    const Descriptor no_makers = parent ? lock(parent->folder) : Descriptor();
    if (!parent || !no_makers.is_open()) continue;
    std::error_code gone;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent->folder, gone)) {
      if (entry.path().filename().string().starts_with(kPrefix) && lock(entry).is_open())
        remove_group(entry, 200);
    }
  }
}

uint64_t available_memory() {
  uint64_t available = number_in("/proc/meminfo", "MemAvailable:", 0) * 1024;
  for (const Group& group : own_groups("memory")) available = std::min(available, room_in(group));
  return available;
}

unsigned usable_cores() {
  cpu_set_t allowed;
  uint64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  for (const Group& group : own_groups("cpu")) {
    uint64_t quota = 0;
    uint64_t period = 0;
    if (std::istringstream(read_quietly(group.folder / "cpu.max")) >> quota >> period)
      cores = std::clamp<uint64_t>(quota / std::max<uint64_t>(period, 1), 1, cores);
  }
  return static_cast<unsigned>(cores);
}

uint64_t memory_kills() {
  uint64_t kills = 0;
  for (const Group& group : own_groups("memory")) kills = kills_in(group, kills);
  return kills + kills_in_children;
}

}  // namespace warpmark::sandbox
