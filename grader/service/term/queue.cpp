#include "service/term/queue.hpp"

#include <fmt/format.h>

#include <condition_variable>

#include "service/http/message.hpp"
#include "service/term/limits.hpp"

namespace warpmark::term {
namespace {

constexpr int64_t kKeptJobsOfAPerson = 20;

std::mutex news_lock;
std::condition_variable news;
bool has_news = false;

std::vector<Job> jobs_where(Store& store, const std::string& condition,
                            const Database::Values& values) {
  std::vector<Job> jobs;
  store.database().run(
      "SELECT id, kind, lane, assignment, owner, attempt, settings, state, tries, error FROM jobs "
      "AS job WHERE " +
          condition,
      values, [&](const Row& row) {
        jobs.push_back({row.number(0), row.text(1), static_cast<Job::Lane>(row.number(2)),
                        row.text(3), row.text(4), row.number(5), row.text(6), row.text(7),
                        row.number(8), row.text(9)});
      });
  return jobs;
}

std::optional<Job> first_of(std::vector<Job> jobs) {
  return jobs.empty() ? std::nullopt : std::optional(std::move(jobs.front()));
}

void make_room_for(Store& store, const std::string& owner) {
  Database& database = store.database();
  if (database.number("SELECT count(*) FROM jobs WHERE owner = ? AND lane = 0 AND state IN "
                      "('queued', 'running')",
                      {owner}) >= kMostWaitingJobs)
    throw http::Refusal(429,
                        fmt::format("You have {} jobs waiting already. Wait for one, or cancel it.",
                                    kMostWaitingJobs),
                        5);
  for (const Job& old :
       jobs_where(store, "owner = ? AND lane = 0 ORDER BY id DESC LIMIT -1 OFFSET ?",
                  {owner, kKeptJobsOfAPerson})) {
    if (!old.is_over()) continue;
    database.run("DELETE FROM job_files WHERE job = ?", {old.id});
    database.run("DELETE FROM jobs WHERE id = ?", {old.id});
  }
}

}  // namespace

/// A job's turn is one after its owner's last, but never before the turn that is now being served.
int64_t enqueue(Store& store, const Job& job, std::string_view archive) {
  Database& database = store.database();
  const int64_t lane = job.lane;
  int64_t id = 0;
  database.transaction([&] {
    if (job.lane == Job::Interactive) make_room_for(store, job.owner);
    const int64_t turn = std::max(
        database.number("SELECT min(turn) FROM jobs WHERE state = 'queued' AND lane = ?", {lane}),
        database.number("SELECT max(turn) + 1 FROM jobs INDEXED BY jobs_by_owner "
                        "WHERE owner = ? AND lane = ? AND state IN ('queued', 'running')",
                        {job.owner, lane}));
    id = database.insert(
        "INSERT INTO jobs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 'queued', 0, ?, '')",
        {job.kind, lane, turn, job.assignment, job.owner, job.attempt, job.settings, now()});
    if (!archive.empty()) set_job_file(store, id, "archive", archive);
  });
  announce_jobs();
  return id;
}

std::optional<Job> find_job(Store& store, int64_t id) {
  return first_of(jobs_where(store, "id = ?", {id}));
}

std::optional<Job> latest_job(Store& store, const std::string& assignment,
                              const std::string& owner) {
  return first_of(jobs_where(
      store,
      "owner = ? AND lane = 0 AND assignment = ? AND kind != 'unpack' ORDER BY id DESC LIMIT 1",
      {owner, assignment}));
}

std::vector<Job> failed_jobs(Store& store) {
  return jobs_where(store, "state = 'failed' ORDER BY id DESC LIMIT 50", {});
}

int64_t place_in_queue(Store& store, const Job& job) {
  return store.database().number(
      "SELECT count(*) FROM jobs WHERE state = 'queued' AND lane = ? AND (turn, id) <= (SELECT "
      "turn, id FROM jobs WHERE id = ?)",
      {int64_t{job.lane}, job.id});
}

std::optional<Job> next_job(Store& store, bool is_interactive) {
  return first_of(jobs_where(store,
                             is_interactive
                                 ? "state = 'queued' AND lane = 0 AND owner NOT IN (SELECT owner "
                                   "FROM jobs WHERE state = 'running' AND lane = 0) "
                                   "ORDER BY turn, id LIMIT 1"
                                 : "state = 'queued' AND lane > 0 ORDER BY lane, turn, id LIMIT 1",
                             {}));
}

void set_state(Store& store, int64_t job, const char* state, const std::string& error) {
  Database& database = store.database();
  database.transaction([&] {
    // A cancelled job stays cancelled, whatever its process still reports.
    database.run(
        "UPDATE jobs SET state = ?1, error = ?2, tries = tries + (?1 = 'queued' AND ?2 != '') "
        "WHERE id = ?3 AND state IN ('queued', 'running')",
        {state, error, job});
    const std::optional<Job> changed = find_job(store, job);
    if (changed && changed->is_over())
      database.run("DELETE FROM job_files WHERE job = ? AND name = 'archive'", {job});
    database.run("DELETE FROM jobs WHERE id = ? AND lane > 0 AND state IN ('done', 'cancelled')",
                 {job});
  });
  announce_jobs();
}

void requeue_running(Store& store) {
  store.database().run("UPDATE jobs SET state = 'queued' WHERE state = 'running'");
}

std::string job_file(Store& store, int64_t job, const char* name) {
  return store.database().text("SELECT content FROM job_files WHERE job = ? AND name = ?",
                               {job, name});
}

void set_job_file(Store& store, int64_t job, const char* name, std::string_view content) {
  store.database().run("REPLACE INTO job_files VALUES (?, ?, ?)", {job, name, Blob{content}});
}

void wait_for_jobs(std::chrono::milliseconds patience) {
  std::unique_lock held(news_lock);
  news.wait_for(held, patience, [] { return has_news; });
  has_news = false;
}

void announce_jobs() {
  const std::lock_guard held(news_lock);
  has_news = true;
  news.notify_all();
}

}  // namespace warpmark::term
