#include <algorithm>

#include "runner/reports.hpp"
#include "runner/runner.hpp"

// The Runner's work for a program that needs no GPU.
namespace warpmark::runner {

Run Runner::run_on_host(Request request) const {
  const toolchain::Recipe& recipe = *toolchain_.recipe();
  request.limits.cpu_seconds *= recipe.slowdown;
  const ScratchDirectory folder;
  const ScratchDirectory shared_memory;
  const ReportFolder reports;
  sandbox::Job job = program_job(request, folder.path());
  reports.offer_to(job);
  job.mounts.push_back({shared_memory.path(), "/dev/shm", true});

  std::map<std::string, std::string> values = request.values;
  values["reports"] = ReportFolder::kInside;
  std::vector<std::string> launcher = recipe.launcher;
  for (std::string& word : launcher) word = toolchain::with_values(word, values);
  job.command.insert(job.command.begin(), launcher.begin(), launcher.end());
  for (const auto& [name, value] : recipe.environment)
    job.environment[name] = toolchain::with_values(value, values);

  Run run{sandbox::run(std::move(job))};
  run.ending = sandbox::describe(run.outcome, request.limits);
  refuse_failed_start(run.outcome);
  reports.collect(run);
  return run;
}

}  // namespace warpmark::runner
