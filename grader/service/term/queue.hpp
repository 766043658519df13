#pragma once

#include <chrono>

#include "service/term/store.hpp"

/// The queue lies in the database, so it outlives the server.
namespace warpmark::term {

struct Job {
  /// The database stores these names.
  static constexpr const char* Mark = "mark";
  static constexpr const char* Release = "release";
  static constexpr const char* Check = "check";
  static constexpr const char* Run = "run";
  static constexpr const char* Sweep = "sweep";
  static constexpr const char* Unpack = "unpack";
  /// Someone waits at a screen for the first lane. The second marks new work, and the third old.
  enum Lane { Interactive = 0, Marking = 1, Later = 2 };

  int64_t id = 0;
  std::string kind;
  Lane lane = Interactive;
  std::string assignment;
  /// The owner is a person, or for marking a unit.
  std::string owner;
  int64_t attempt = 0;
  /// The settings are a JSON object.
  std::string settings = "{}";
  /// The state is queued, running, done, failed or cancelled.
  std::string state;
  int64_t tries = 0;
  std::string error;

  bool is_over() const { return state != "queued" && state != "running"; }
};

/// Owners take turns within a lane. Throws http::Refusal if this one has too many jobs waiting.
int64_t enqueue(Store& store, const Job& job, std::string_view archive = {});
std::optional<Job> find_job(Store& store, int64_t id);
std::optional<Job> latest_job(Store& store, const std::string& assignment,
                              const std::string& owner);
std::vector<Job> failed_jobs(Store& store);
/// Returns 1 for the job that starts next.
int64_t place_in_queue(Store& store, const Job& job);

/// Returns the next job of these lanes. A person has only one interactive job running at a time.
std::optional<Job> next_job(Store& store, bool is_interactive);
void set_state(Store& store, int64_t job, const char* state, const std::string& error = "");
/// Queues the jobs again that a stopped server left running.
void requeue_running(Store& store);

std::string job_file(Store& store, int64_t job, const char* name);
void set_job_file(Store& store, int64_t job, const char* name, std::string_view content);

/// Returns when a job has been queued, or after `patience`.
void wait_for_jobs(std::chrono::milliseconds patience);
void announce_jobs();

}  // namespace warpmark::term
