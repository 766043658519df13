#include "service/site/serve.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <condition_variable>
#include <csignal>
#include <iostream>

#include "course/gradebook/locks.hpp"
#include "sandbox/confinement.hpp"
#include "sandbox/control_group.hpp"
#include "service/http/client.hpp"
#include "service/identity/services.hpp"
#include "service/jobs/caches.hpp"
#include "service/jobs/dispatcher.hpp"
#include "service/site/routes.hpp"
#include "service/term/marks/publishing.hpp"
#include "service/term/tokens.hpp"
#include "support/interrupt.hpp"

namespace warpmark::site {
namespace {

using namespace std::chrono_literals;

constexpr unsigned kUsualClusterJobs = 64;
constexpr uint64_t kMostCacheBytes = 4 * kGiB;
constexpr int kSecondsToWaitForCommands = 30;

/// Repeats a chore on a thread of its own. A failure, as on a full disk, is logged once and
/// retried.
std::jthread repeating(std::chrono::milliseconds pause,
                       std::function<void(const std::stop_token&)> chore) {
  return std::jthread([pause, chore = std::move(chore)](const std::stop_token& stop) {
    std::mutex unshared;
    std::unique_lock held(unshared);
    std::string last_error;
    while (!stop.stop_requested()) {
      auto wait = pause;
      try {
        chore(stop);
        last_error.clear();
      } catch (const std::exception& error) {
        if (std::exchange(last_error, error.what()) != error.what())
          std::cerr << "warpmark: " + last_error + "\n";
        wait = std::max<std::chrono::milliseconds>(pause, 1s);
      } catch (const Interrupted&) {
        return;
      }
      if (wait.count() > 0)
        std::condition_variable_any().wait_for(held, stop, wait, [] { return false; });
    }
  });
}

/// The files in a folder of `grade` follow the pages, so that no outdated export is uploaded.
void renew_exports(term::Term& term) {
  const std::string state = term.database().text(
      "SELECT (SELECT count(*) FROM overrides) || ' ' || (SELECT count(*) || ' ' || "
      "total(removed_by != '') FROM comments)");
  if (term.setting("exported") == state) return;
  term::write_exports(term, term.course()->assignments.front());
  term.set("exported", state);
}

void expect_confinement(const ServeOptions& options) {
  if (options.slurm || sandbox::level_in_force() != sandbox::Level::None) return;
  throw UsageError(
      fmt::format("nothing on this machine can confine students' programs ({}), so the course is "
                  "not served. See `warpmark doctor`.",
                  sandbox::why_no_stronger()));
}

void announce(term::Term& term, const http::Server& server) {
  const auto course = term.course();
  std::cout << fmt::format("Serving {} on {}\n", course->title, server.origin());
  if (!http::is_private_on_the_way(term::base_url(term, *course)))
    std::cout << "note: links and marks travel unencrypted. Put a proxy with TLS in front, and "
                 "give its address as `url`.\n";
  if (course->is_graded_folder)
    std::cout << fmt::format("Get a link for each marker with: warpmark invite {} NAME\n",
                             term.folder().string());
  std::cout.flush();
}

}  // namespace

void serve(const ServeOptions& options) {
  // Neither a client that hangs up nor a file at its limit may stop the server. Unlike SIG_IGN, a
  // handler is not inherited.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
  // Uploads are large and short-lived, so their memory is given back at once.
  mallopt(M_MMAP_THRESHOLD, 256 << 10);
  mallopt(M_ARENA_MAX, 4);
  if (fs::exists(options.folder / term::kCourseFile)) expect_confinement(options);
  term::expect_course(options.folder);
  Descriptor commands = gradebook::lock_folder(options.folder, kSecondsToWaitForCommands);
  const Descriptor serving = gradebook::lock_for_serving(options.folder);
  commands.close();
  term::Term term(options.folder);
  Site site(term);
  const http::Server server(options.listen, term.place("uploads"), kThreadsByLane,
                            [&](const http::Request& request) { return admit(site, request); });
  term.set("origin", server.origin());
  jobs::Dispatcher dispatcher(term,
                              options.slurm ? jobs::slurm_launcher(term.place("jobs"), options.site)
                                            : jobs::local_launcher(),
                              options.jobs > 0 ? options.jobs
                              : options.slurm  ? kUsualClusterJobs
                                               : sandbox::usable_cores());
  std::vector<std::jthread> chores;
  chores.push_back(repeating(0ms, [&](const auto&) { dispatcher.step(); }));
  chores.push_back(repeating(200ms, [&, was_broken = false](const std::stop_token& stop) mutable {
    term.refresh();
    // Jobs read the spec from disk, so they fail for as long as it has an error.
    const bool is_broken = !term.problem().empty();
    if (was_broken && !is_broken) term::retry_unmarked(term);
    was_broken = is_broken;
    while (!stop.stop_requested() && term::catch_up_a_little(term)) continue;
    term::apply_harmless_trials(term);
  }));
  chores.push_back(
      repeating(500ms, [&](const std::stop_token& stop) { identity::send_marks(term, stop); }));
  chores.push_back(repeating(10min, [&](const auto&) {
    jobs::prune_caches(term.place("cache"), kMostCacheBytes);
    term.database().run("DELETE FROM tokens WHERE expires < ?", {term::now()});
  }));
  if (term.is_graded_folder())
    chores.push_back(repeating(500ms, [&](const auto&) { renew_exports(term); }));
  announce(term, server);
  try {
    for (;; std::this_thread::sleep_for(50ms)) stop_if_interrupted();
  } catch (const Interrupted&) {
    chores.clear();
    forget_interrupt();
  }
  if (term.is_graded_folder()) renew_exports(term);
}

}  // namespace warpmark::site
