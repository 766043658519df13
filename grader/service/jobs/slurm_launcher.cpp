#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "course/workers/slurm/job.hpp"
#include "course/workers/slurm/stalls.hpp"
#include "service/jobs/launcher.hpp"
#include "service/jobs/order.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::jobs {
namespace {

namespace slurm = workers::slurm;

/// A shared file system may show a job's outcome some time after Slurm shows its end.
constexpr int kPollsUntilLost = 3;

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class SlurmLauncher : public Launcher {
 public:
  SlurmLauncher(const fs::path& spool, slurm::Site site)
      : site_(std::move(site)),
        prefix_(
            fmt::format("warpmark-{:.10}-", Hash().add(fs::canonical(spool).native()).finish())),
        watch_(site_, slurm::demands_of(site_, kGiB)) {
    cancel_all();
  }
  SlurmLauncher(const SlurmLauncher&) = delete;
  SlurmLauncher& operator=(const SlurmLauncher&) = delete;

  ~SlurmLauncher() override {
    try {
      cancel_all();
    } catch (...) {
      // The next server cancels them.
    }
  }

  void start(const fs::path& folder, uint64_t memory) override {
    write_file(folder / "job.sh",
               slurm::script_for(site_, fmt::format("exec {} job {}", shell_word(program_.string()),
                                                    shell_word(folder.string()))));
    std::vector<std::string> options{"--job-name=" + prefix_ + folder.filename().string(),
                                     "--no-requeue",
                                     "--output=" + replace_all(folder / "log", "%", "%%")};
    std::ranges::copy(slurm::demands_of(site_, memory), std::back_inserter(options));
    slurm::submit(folder / "job.sh", options);
    jobs_[folder.filename()] = {};
  }

  std::optional<std::string> ending_of(const fs::path& folder) override {
    look();
    const Known& job = jobs_.at(folder.filename());
    std::string ending = job.ending;
    if (job.absences >= kPollsUntilLost) {
      const bool has_log = fs::exists(folder / "log");
      ending = "its job on the cluster ended without a result. " +
               printable(has_log ? read_file(folder / "log", 1000) : "");
    }
    if (ending.empty() && !fs::exists(folder / kOutcomeFile)) return std::nullopt;
    jobs_.erase(folder.filename());
    return ending;
  }

  void stop(const fs::path& folder) override {
    slurm::cancel({"--name=" + prefix_ + folder.filename().string()});
    jobs_.at(folder.filename()).ending = "it was cancelled";
  }

 private:
  struct Known {
    int absences = 0;
    std::string ending;
  };

  void cancel_all() {
    std::vector<std::string> ids;
    for (const slurm::QueuedTask& task : slurm::queued_tasks(prefix_)) ids.push_back(task.id);
    slurm::cancel(ids);
  }

  void look() try {
    if (seconds_now() < next_look_) return;
    next_look_ = seconds_now() + site_.poll_seconds;
    const std::vector<slurm::QueuedTask> queue = slurm::queued_tasks(prefix_);
    for (auto& [name, job] : jobs_) {
      const auto task = std::ranges::find(queue, name, &slurm::QueuedTask::array);
      job.absences = task == queue.end() ? job.absences + 1 : 0;
    }
    for (const slurm::StalledTask& stalled : watch_.look(queue, seconds_now())) {
      slurm::cancel({stalled.task.id});
      if (jobs_.contains(stalled.task.array))
        jobs_.at(stalled.task.array).ending =
            fmt::format("its job on the cluster {}. {}.", stalled.cause, stalled.remedy);
    }
  } catch (const slurm::Failure&) {
    // While Slurm is away, its jobs are taken to live.
  }

  const slurm::Site site_;
  const std::string prefix_;
  const fs::path program_ = fs::read_symlink("/proc/self/exe");
  slurm::StallWatch watch_;
  std::map<std::string, Known> jobs_;
  double next_look_ = 0;
};

}  // namespace

std::unique_ptr<Launcher> slurm_launcher(const fs::path& spool,
                                         const std::optional<fs::path>& site_file) {
  return std::make_unique<SlurmLauncher>(spool, slurm::load_site(site_file));
}

}  // namespace warpmark::jobs
