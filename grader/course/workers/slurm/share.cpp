#include <chrono>
#include <cstdlib>
#include <deque>
#include <thread>

#include "course/workers/slurm/spool.hpp"
#include "course/workers/worker.hpp"
#include "sandbox/sandbox.hpp"
#include "support/interrupt.hpp"

namespace warpmark::workers {
namespace {

using Clock = std::chrono::steady_clock;

/// Slurm ends a task by signalling its processes in any order, which can look like a crash of the
/// student's program. A result is therefore published only if this process outlives it by a second.
class Outbox {
 public:
  void put(const fs::path& file, const Message& message) {
    drafts_.push_back({write_draft(file, message), file, Clock::now() + std::chrono::seconds(1)});
  }

  void publish_due() {
    for (; !drafts_.empty() && drafts_.front().publish_at <= Clock::now(); drafts_.pop_front()) {
      stop_if_interrupted();
      fs::rename(drafts_.front().draft, drafts_.front().file);
    }
  }

  void publish_all() {
    if (!drafts_.empty()) std::this_thread::sleep_until(drafts_.back().publish_at);
    publish_due();
  }

 private:
  struct Draft {
    fs::path draft;
    fs::path file;
    Clock::time_point publish_at;
  };
  std::deque<Draft> drafts_;
};

}  // namespace

void work_on_share(const fs::path& share_file) {
  using slurm::Spool;
  const Spool spool = Spool::around(share_file);
  const slurm::Share share = Spool::read_share(share_file);
  const Settings settings(read_message(Spool::settings_beside(share_file)));
  Batch batch{settings.assignment, settings.options};
  for (const auto& [key, folder, draw] : share.entries) {
    if (!fs::exists(spool.result(key))) batch.tasks.push_back({key, folder, "", draw});
  }
  // Not every cluster enforces a job's memory limit with a control group.
  const char* granted = std::getenv("SLURM_MEM_PER_NODE");
  if (const uint64_t mebibytes = granted ? std::strtoull(granted, nullptr, 10) : 0)
    batch.memory_bytes = mebibytes * kMiB;

  Outbox outbox;
  batch.earlier_evidence = [&](const Task& task) {
    write_file(spool.start_mark(task.id), "");
    if (!fs::exists(spool.evidence(task.id))) return Evidence();
    return read_message(spool.evidence(task.id)).get<Evidence>();
  };
  batch.finished = [&](const Task& task, const Outcome& outcome) {
    outbox.put(spool.result(task.id), outcome_message(outcome));
  };
  batch.progress = [&](const Progress&) { outbox.publish_due(); };
  mark_here(batch, static_cast<unsigned>(share.jobs));
  outbox.publish_all();
}

}  // namespace warpmark::workers
