#pragma once

#include <list>

#include "service/jobs/launcher.hpp"
#include "service/jobs/order.hpp"
#include "service/term/queue.hpp"
#include "service/term/term.hpp"

namespace warpmark::jobs {

struct Progress {
  std::string step;
  std::string output;
};

/// Returns what a job that is running has said so far.
Progress progress_of(term::Store& store, const term::Job& job);

/// The Dispatcher starts queued jobs and stores their outcomes. One thread uses it.
class Dispatcher {
 public:
  Dispatcher(term::Term& term, std::unique_ptr<Launcher> launcher, size_t slots);

  /// Looks after all jobs once, and then waits briefly.
  void step();

 private:
  struct Started {
    term::Job job;
    fs::path folder;
    gradebook::Run run;
    bool is_stopping = false;
    /// An outcome that cannot be stored, as on a full disk, is tried again.
    std::optional<std::string> ending;
    std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
  };

  std::optional<term::Job> choose() const;
  void start(const term::Job& job);
  /// Returns true when the job is over.
  bool look_after(Started& started);
  void finish(const Started& started);

  term::Term& term_;
  std::unique_ptr<Launcher> launcher_;
  size_t slots_;
  std::list<Started> started_;
};

}  // namespace warpmark::jobs
