#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <set>

#include "execution/runner/launcher_notices.hpp"
#include "execution/runner/reports.hpp"
#include "execution/runner/runner.hpp"
#include "execution/runner/working_folder.hpp"
#include "support/text.hpp"

namespace warpmark::runner {
namespace {

/// Returns the message on one line, without the dashed rules that a launcher prints.
std::string gist_of(const std::string& complaint) {
  std::vector<std::string> words = split_words(complaint);
  std::erase_if(words, [](const std::string& word) { return word.starts_with("----"); });
  return printable(join(words, " "), 400);
}

}  // namespace

evidence::Run Runner::run_on_host(const Request& request) const {
  evidence::Run run = launch_on_host(request);
  // A launcher that cannot start its processes looks like a program that crashes or hangs.
  if (!run.outcome.succeeded()) run_self_test(toolchain_, request);
  if (!toolchain_.recipe()->launcher.empty())
    run.outcome.errors = without_launcher_notices(run.outcome.errors);
  return run;
}

void Runner::run_self_test(const builder::Toolchain& tools, const Request& request) {
  const plan::Recipe& recipe = *tools.recipe();
  if (recipe.self_test.empty()) return;
  const plan::Plan plan{{"self_test.cpp"}, {}, recipe};
  static std::set<std::string> passed;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::string key =
      plan.fingerprint() + plan::with_values(join(recipe.launcher, " "), request.values);
  if (passed.contains(key)) return;

  const ScratchDirectory scratch;
  write_file(scratch.path() / "source" / plan.files.front(), recipe.self_test);
  const submission::Submission source = submission::open_folder(scratch.path() / "source");
  const builder::Build built = builder::build(source, plan, tools, scratch.path());
  std::string problem = "does not build: " + built.error.message;
  if (!built.programs.empty()) {
    const evidence::Run run =
        Runner(source, tools, built.programs.front())
            .launch_on_host({.limits = request.limits, .values = request.values});
    if (run.outcome.succeeded()) {
      passed.insert(key);
      return;
    }
    problem = run.ending + ": " + run.outcome.errors;
  }
  throw plan::MissingToolchain(
      fmt::format("the toolchain for {} does not work here (even a right program {}). {}",
                  recipe.title, gist_of(problem), recipe.install));
}

evidence::Run Runner::launch_on_host(Request request) const {
  const plan::Recipe& recipe = *toolchain_.recipe();
  request.limits.cpu_seconds *= recipe.slowdown;
  const WorkingFolder folder(submission_, program_, request);
  const ScratchDirectory shared_memory;
  const ReportFolder reports(request.most_report_bytes);
  sandbox::Job job = program_job(request, folder);
  if (request.times_host) job.environment["WARPMARK_TIMES"] = "1";
  reports.offer_to(job);
  job.mounts.push_back({shared_memory.path(), "/dev/shm", true});

  std::map<std::string, std::string> values = request.values;
  values["reports"] = ReportFolder::kInside;
  std::vector<std::string> launcher = recipe.launcher;
  for (std::string& word : launcher) word = plan::with_values(word, values);
  job.command.insert(job.command.begin(), launcher.begin(), launcher.end());
  for (const auto& [name, value] : recipe.environment)
    job.environment[name] = plan::with_values(value, values);
  if (request.interactive) {
    // The C library would hold back what goes into a pipe. AddressSanitizer has to allow the
    // library that stdbuf preloads.
    job.command.insert(job.command.begin(), {"/usr/bin/stdbuf", "-oL"});
    job.environment.try_emplace("ASAN_OPTIONS", "detect_leaks=0:verify_asan_link_order=0");
  }

  const auto began = std::chrono::steady_clock::now();
  evidence::Run run{sandbox::run(std::move(job))};
  if (request.times_host)
    run.wall_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  run.ending = sandbox::describe(run.outcome, request.limits);
  refuse_failed_start(run.outcome);
  if (!request.outputs.empty() || request.watches_files || request.keeps_files) folder.collect(run);
  reports.collect(run);
  return run;
}

}  // namespace warpmark::runner
