#include "service/jobs/dispatcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "service/jobs/orders.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::jobs {
namespace {

using namespace std::chrono_literals;
using term::Job;

constexpr int64_t kMostTries = 3;
constexpr uint64_t kLeastRoomForJobs = kMiB;
constexpr auto kLongestInteractiveJob = 15min;
constexpr size_t kShownOutputBytes = 32 << 10;

/// The name has the process's own mark, so a job that a killed server left cannot write into it.
fs::path folder_of(term::Store& store, const Job& job) {
  static const std::string mark = to_hex(random_bytes(4));
  return store.folder() / "store/jobs" / fmt::format("{}-{}-{}", job.id, job.tries, mark);
}

std::string head_and_tail(const fs::path& file) {
  const Bytes bytes = Bytes::of_file(file);
  const std::string_view all = bytes.view();
  if (all.size() <= 2 * kShownOutputBytes) return printable(all, SIZE_MAX);
  return printable(
      fmt::format("{}\n[{} bytes left out]\n{}", all.substr(0, kShownOutputBytes),
                  all.size() - 2 * kShownOutputBytes, all.substr(all.size() - kShownOutputBytes)),
      SIZE_MAX);
}

Progress progress_in(const fs::path& folder) {
  Progress progress{"waiting for a machine"};
  try {
    if (fs::exists(folder / kStepFile)) progress.step = printable(read_file(folder / kStepFile));
    if (fs::exists(folder / kOutputFile)) progress.output = head_and_tail(folder / kOutputFile);
  } catch (const std::runtime_error&) {
    // The job has just ended, and its folder is gone.
  }
  return progress;
}

}  // namespace

Progress progress_of(term::Store& store, const Job& job) {
  return progress_in(folder_of(store, job));
}

Dispatcher::Dispatcher(term::Term& term, std::unique_ptr<Launcher> launcher, size_t slots)
    : term_(term), launcher_(std::move(launcher)), slots_(slots) {
  std::error_code still_in_use;
  fs::remove_all(term.place("jobs"), still_in_use);
  for (const char* name : {"jobs", "cache", "work"}) term.place(name);
  term::requeue_running(term);
}

/// One job of each sort may always run, so neither a class's marking nor its runs can starve the
/// other.
std::optional<Job> Dispatcher::choose() const {
  const auto interactive = static_cast<size_t>(std::ranges::count(
      started_, Job::Interactive, [](const Started& each) { return each.job.lane; }));
  const bool has_room = started_.size() < slots_;
  if (interactive == 0) {
    if (auto job = term::next_job(term_, true)) return job;
  }
  if (interactive == started_.size()) {
    if (auto job = term::next_job(term_, false)) return job;
  }
  if (!has_room) return std::nullopt;
  const std::optional<Job> job = term::next_job(term_, true);
  return job ? job : term::next_job(term_, false);
}

void Dispatcher::start(const Job& job) {
  const auto course = term_.course();
  const term::Assignment* assignment = course->assignment(job.assignment);
  if (!assignment || !assignment->spec ||
      (job.kind == Job::Mark && !assignment->units.contains(job.owner)))
    return term::set_state(term_, job.id, "cancelled");
  Started started{job, folder_of(term_, job), term::wanted_run(term_, *assignment)};
  fs::remove_all(started.folder);
  write_order(term_, *assignment, job, started.folder);
  term::set_state(term_, job.id, "running");
  try {
    launcher_->start(started.folder, memory_for(*assignment, job));
  } catch (const CannotRun& error) {
    started.ending = error.what();
  }
  started_.push_back(std::move(started));
}

void Dispatcher::finish(const Started& started) {
  const Job& job = started.job;
  Outcome outcome{.error = *started.ending};
  if (fs::exists(started.folder / kOutcomeFile))
    outcome = from_cbor(Bytes::of_file(started.folder / kOutcomeFile).view());
  if (outcome.has_other_spec) {
    term_.refresh(job.assignment);
    outcome.error = "the spec changed while it ran. " + term_.problem();
  }
  // On a full disk a job would use up its tries in a moment.
  if (!outcome.error.empty() && fs::space(term_.folder()).available < kLeastRoomForJobs)
    throw CannotRun("the course's disk is full, so jobs wait. Make room on it.");
  const std::string output = progress_in(started.folder).output;
  term_.database().transaction([&] {
    const std::optional<Job> current = term::find_job(term_, job.id);
    if (!current) return;
    if (!output.empty()) term::set_job_file(term_, job.id, "output", output);
    if (current->is_over()) return;
    if (!outcome.error.empty() && job.tries + 1 < kMostTries && !started.is_stopping)
      return term::set_state(term_, job.id, "queued", outcome.error);
    if (!outcome.error.empty())
      std::cerr << fmt::format("warpmark: job {} ({} of {}) failed: {}\n", job.id, job.kind,
                               job.assignment, printable(outcome.error));
    store_outcome(term_, job, started.run, outcome);
    term::set_state(term_, job.id, outcome.error.empty() ? "done" : "failed",
                    printable(outcome.error));
  });
}

bool Dispatcher::look_after(Started& started) {
  if (!started.ending) started.ending = launcher_->ending_of(started.folder);
  if (started.ending) {
    try {
      finish(started);
    } catch (const UsageError& error) {
      // An outcome that does not fit the course fails its own job, and holds up no other.
      if (!fs::remove(started.folder / kOutcomeFile)) throw;
      started.ending = error.what();
      return false;
    }
    std::error_code still_in_use;
    fs::remove_all(started.folder, still_in_use);
    return true;
  }
  if (started.job.lane != Job::Interactive || started.is_stopping) return false;
  // A job writes its first step when it starts, which on a cluster may be much later.
  if (!fs::exists(started.folder / kStepFile)) started.since = std::chrono::steady_clock::now();
  const std::optional<Job> current = term::find_job(term_, started.job.id);
  started.is_stopping = !current || current->is_over() ||
                        std::chrono::steady_clock::now() > started.since + kLongestInteractiveJob;
  if (started.is_stopping) launcher_->stop(started.folder);
  return false;
}

void Dispatcher::step() {
  for (auto each = started_.begin(); each != started_.end();)
    each = look_after(*each) ? started_.erase(each) : std::next(each);
  while (const std::optional<Job> job = choose()) start(*job);
  term::wait_for_jobs(started_.empty() ? 250ms : 15ms);
}

}  // namespace warpmark::jobs
