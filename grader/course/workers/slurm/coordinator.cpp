#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include "course/workers/needs.hpp"
#include "course/workers/slurm/client.hpp"
#include "course/workers/slurm/job.hpp"
#include "course/workers/slurm/stalls.hpp"
#include "course/workers/worker.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::workers {
namespace slurm {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Keys = std::vector<std::string>;
/// A share is identified by its array's name and its index.
using ShareId = std::pair<std::string, std::string>;

struct Unfinished {
  const Task* task = nullptr;
  size_t failures = 0;
  /// An array task died while marking this submission, so from now on it gets a task to itself.
  bool is_suspect = false;
  bool is_queued = false;
};

std::string end_of_log(const fs::path& file) {
  std::error_code absent;
  if (!fs::exists(file, absent)) return "It left no log, so it never started.";
  const std::string text(trim(read_file(file)));
  return fmt::format("{} ends: {}", file.string(),
                     text.substr(text.size() - std::min<size_t>(text.size(), 400)));
}

/// The lasting state is Slurm's queue and the spool, so a new coordinator can resume a killed one.
class Coordinator {
 public:
  Coordinator(const Batch& batch, const fs::path& folder, Site site)
      : batch_(batch),
        site_(std::move(site)),
        spool_(folder),
        settings_(settings_message(batch)),
        stalls_(site_, demands_of(batch, site_)) {
    spool_.create();
    prefix_ = job_prefix(spool_);
    for (const Task& task : batch.tasks) {
      const std::string key = Hash()
                                  .add(encode(settings_))
                                  .add(task.id)
                                  .add(task.folder.string())
                                  .add(task.fingerprint)
                                  .finish();
      unfinished_[key] = {&task};
      // An emptied result was delivered before, so the caller now wants a new one.
      std::error_code absent;
      if (fs::file_size(spool_.result(key), absent) == 0) fs::remove(spool_.result(key));
    }
  }

  void run() {
    Clock::time_point asked;
    for (collect(); !unfinished_.empty(); collect()) {
      if (!has_reached_slurm_ || Seconds(Clock::now() - asked).count() >= site_.poll_seconds) {
        consult_slurm();
        asked = Clock::now();
      }
      report();
      std::this_thread::sleep_for(Seconds(std::min(site_.poll_seconds, 0.5)));
      stop_if_interrupted();
    }
    report();
    cancel_tasks(true);
    spool_.remove(has_given_up_);
  }

  /// Errors are ignored: a surviving task finds no work, or a later run picks up its results.
  void cancel_tasks(bool only_pending) const {
    try {
      std::vector<std::string> ids;
      for (const QueuedTask& task : queued_tasks(prefix_)) {
        if (task.is_pending() || !only_pending) ids.push_back(task.id);
      }
      cancel(ids);
    } catch (const CannotRun&) {
      return;
    }
  }

 private:
  void report() const {
    batch_.progress({batch_.tasks.size() - unfinished_.size(), batch_.tasks.size(), waiting_for_});
  }

  void collect() {
    for (const std::string& key : spool_.keys_with_results()) {
      if (!unfinished_.contains(key)) continue;
      std::optional<Outcome> outcome;
      try {
        outcome = outcome_in(read_message(spool_.result(key)));
      } catch (const std::runtime_error&) {
        fs::remove(spool_.result(key));  // The submission will be marked again.
        continue;
      }
      close(key, std::move(*outcome));
      fs::resize_file(spool_.result(key), 0);
    }
  }

  void close(const std::string& key, Outcome outcome) {
    batch_.finished(*unfinished_.at(key).task, std::move(outcome));
    unfinished_.erase(key);
    stop_if_interrupted();
  }

  /// Once Slurm has answered, later outages are tolerated for the site's `patience_seconds`.
  void consult_slurm() {
    try {
      if (!has_reached_slurm_) most_tasks_ = std::min(site_.most_tasks, array_limit());
      if (most_tasks_ == 0)
        throw CannotRun("this cluster has no job arrays (MaxArraySize is 0). Leave out --slurm.");
      follow(queued_tasks(prefix_));
      submit_unqueued();
      has_reached_slurm_ = true;
      last_answer_ = Clock::now();
    } catch (const Failure& failure) {
      waiting_for_ = fmt::format("Slurm ({})", failure.what());
      if (has_reached_slurm_ &&
          Seconds(Clock::now() - last_answer_).count() < site_.patience_seconds)
        return;
      throw CannotRun(
          fmt::format("Slurm cannot be used: {}. Nothing is lost: run the same command again.",
                      failure.what()));
    }
  }

  void follow(const std::vector<QueuedTask>& queue) {
    // Results are collected after the queue is read, so that no finished task seems to have failed.
    collect();
    std::set<ShareId> alive;
    std::vector<QueuedTask> wanted;
    std::vector<std::string> stale;
    for (const QueuedTask& task : queue) {
      const ShareId id{task.array, task.index};
      if (queued_.contains(id) || adopt(id)) {
        alive.insert(id);
        wanted.push_back(task);
      } else {
        stale.push_back(task.id);
      }
    }
    std::erase_if(queued_, [&](const auto& share) {
      if (!alive.contains(share.first)) reclaim(share.first, share.second);
      return !alive.contains(share.first);
    });
    cancel(stale);
    abandon(stalls_.look(wanted, Seconds(Clock::now().time_since_epoch()).count()));
    waiting_for_ = !queue.empty() && std::ranges::all_of(queue, &QueuedTask::is_pending)
                       ? fmt::format("the queue ({})", queue.front().reason)
                       : "";
  }

  /// Takes over a task of an earlier coordinator, if any of its work is still wanted.
  bool adopt(const ShareId& id) {
    const fs::path file = spool_.array(id.first) / id.second;
    if (!fs::exists(file)) return false;
    for (const Share::Entry& entry : Spool::read_share(file).entries) {
      const auto found = unfinished_.find(entry.key);
      if (found != unfinished_.end() && !std::exchange(found->second.is_queued, true))
        queued_[id].push_back(entry.key);
    }
    return queued_.contains(id);
  }

  /// Reclaims the work of a task that has left the queue. A failure counts against the submissions
  /// that the task had started, or against all of them if it started none.
  void reclaim(const ShareId& id, const Keys& keys) {
    const auto was_begun = [&](const std::string& key) {
      return fs::exists(spool_.start_mark(key));
    };
    const bool did_nothing = std::ranges::none_of(keys, was_begun);
    for (const std::string& key : keys) {
      if (!unfinished_.contains(key)) continue;
      Unfinished& unfinished = unfinished_.at(key);
      unfinished.is_queued = false;
      unfinished.is_suspect = unfinished.is_suspect || was_begun(key);
      if ((did_nothing || was_begun(key)) && ++unfinished.failures >= site_.attempts) {
        give_up(key,
                fmt::format("{} on the cluster ended without a result.",
                            counted(site_.attempts, "job")),
                end_of_log(spool_.log(id.first, id.second)));
      }
    }
  }

  /// Stalled work is not resubmitted, since it would hit the same limit or bypass someone's hold.
  void abandon(const std::vector<StalledTask>& stalled) {
    std::vector<std::string> ids;
    ids.reserve(stalled.size());
    for (const StalledTask& each : stalled) ids.push_back(each.task.id);
    const bool are_cancelled = cancel(ids);
    for (const auto& [task, cause, remedy] : stalled) {
      const std::string fate = are_cancelled
                                   ? fmt::format("Job {} was cancelled.", task.id)
                                   : fmt::format("Remove the job with `scancel {}`.", task.id);
      for (const std::string& key : queued_.at({task.array, task.index})) {
        if (unfinished_.contains(key)) give_up(key, join({cause, fate, remedy}, " "), "");
      }
      queued_.erase({task.array, task.index});
    }
  }

  void give_up(const std::string& key, const std::string& why, const std::string& detail) {
    const Task& task = *unfinished_.at(key).task;
    has_given_up_ = true;
    close(key, {unmarked(batch_.assignment, batch_.options, task.folder, why, detail),
                batch_.earlier_evidence(task)});
  }

  std::vector<Share> shares_to_send() const {
    const size_t usual = Needs(batch_).runs_programs ? 10 : 250;
    const size_t size = site_.submissions_per_task > 0 ? site_.submissions_per_task : usual;
    std::vector<Share> shares;
    for (const bool suspects : {false, true}) {
      size_t room = 0;
      for (const auto& [key, unfinished] : unfinished_) {
        if (unfinished.is_queued || unfinished.is_suspect != suspects) continue;
        if (room == 0) {
          shares.push_back({site_.cpus});
          room = suspects ? 1 : size;
        }
        shares.back().entries.push_back({key, unfinished.task->folder, unfinished.task->draw});
        --room;
      }
    }
    return shares;
  }

  void submit_unqueued() {
    std::vector<Share> shares = shares_to_send();
    const size_t room = most_tasks_ - std::min(most_tasks_, queued_.size());
    // A few large arrays load the scheduler less than a new array for each task that ends.
    if (shares.empty() || room < std::min(shares.size(), (most_tasks_ + 1) / 2)) return;
    shares.resize(std::min(shares.size(), room));
    for (const Share& share : shares) {
      for (const Share::Entry& entry : share.entries) prepare(entry.key);
    }
    const std::string array = submit_or_explain(shares);
    for (size_t index = 0; index < shares.size(); ++index) {
      for (const Share::Entry& entry : shares[index].entries) {
        queued_[{array, std::to_string(index)}].push_back(entry.key);
        unfinished_.at(entry.key).is_queued = true;
      }
    }
  }

  void prepare(const std::string& key) {
    stop_if_interrupted();
    fs::remove(spool_.start_mark(key));
    const Evidence evidence = batch_.earlier_evidence(*unfinished_.at(key).task);
    if (!evidence.empty()) Spool::write(spool_.evidence(key), Message(evidence));
  }

  std::string submit_or_explain(const std::vector<Share>& shares) const {
    try {
      return submit_array(batch_, settings_, site_, spool_, shares);
    } catch (const Failure& failure) {
      if (has_reached_slurm_) throw;
      throw UsageError(fmt::format(
          "Slurm refuses the job: {}. Set what this cluster needs in {}.", failure.what(),
          site_.file.empty() ? "a site file (docs/reference/clusters.md)" : site_.file.string()));
    }
  }

  const Batch& batch_;
  const Site site_;
  const Spool spool_;
  const Message settings_;
  StallWatch stalls_;
  std::string prefix_;
  std::map<std::string, Unfinished> unfinished_;
  std::map<ShareId, Keys> queued_;
  size_t most_tasks_ = 0;
  bool has_reached_slurm_ = false;
  bool has_given_up_ = false;
  Clock::time_point last_answer_;
  std::string waiting_for_;
};

}  // namespace
}  // namespace slurm

void mark_on_cluster(const Batch& batch, const fs::path& folder,
                     const std::optional<fs::path>& site_file) {
  slurm::Coordinator coordinator(batch, folder, slurm::load_site(site_file));
  try {
    coordinator.run();
  } catch (const Interrupted& interrupt) {
    // Ctrl-C cancels the jobs. After a lost connection or a kill, they go on for the next run.
    if (interrupt.signal == SIGINT) coordinator.cancel_tasks(false);
    throw;
  }
}

}  // namespace warpmark::workers
