#include "course/workers/slurm/client.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "support/process.hpp"
#include "support/text.hpp"

namespace warpmark::workers::slurm {
namespace {

std::string run(const std::string& program, std::vector<std::string> arguments) {
  const std::optional<fs::path> path = find_program(program);
  if (!path) {
    throw CannotRun(fmt::format(
        "there is no {} on PATH. Run this on the cluster's login node, or leave out --slurm.",
        program));
  }
  // The user's environment must not hide live tasks or make a command block.
  std::vector<std::string> environment = own_environment();
  std::erase_if(environment, [](const std::string& entry) {
    return entry.starts_with("SQUEUE_") || entry.starts_with("SBATCH_WAIT=") ||
           entry.starts_with("SCANCEL_INTERACTIVE=");
  });
  arguments.insert(arguments.begin(), *path);
  const ProcessOutcome outcome = run_tool(arguments, environment);
  if (outcome.succeeded()) return outcome.output;
  throw Failure(replace_all(printable(trim(outcome.output), 600), "\n", "; "));
}

size_t limit_in(const std::string& configuration, std::string_view name) {
  const size_t at = configuration.find(name);
  const size_t equals = configuration.find('=', at);
  return equals == std::string::npos ? SIZE_MAX
                                     : std::strtoull(&configuration[equals + 1], nullptr, 10);
}

}  // namespace

std::vector<QueuedTask> queued_tasks(const std::string& prefix) {
  std::vector<QueuedTask> tasks;
  const std::string listing =
      run("squeue", {"--all", "--array", "--noheader", fmt::format("--user={}", getuid()),
                     "--format=%j|%K|%i|%T|%Q|%P|%r"});
  for (const std::string& line : split(listing, '\n')) {
    const std::vector<std::string> fields = split(line, '|');
    if (line.starts_with(prefix) && fields.size() >= 7) {
      tasks.push_back({.array = fields[0].substr(prefix.size()),
                       .index = fields[1],
                       .id = fields[2],
                       .state = fields[3],
                       .reason = fields[6],
                       .has_priority = fields[4] != "0",
                       .partitions = fields[5]});
    }
  }
  return tasks;
}

bool runs_nothing_of(Owners owners) {
  std::vector<std::string> options{"--all", "--noheader", "--format=%i",
                                   "--states=RUNNING,SUSPENDED,COMPLETING,CONFIGURING,STOPPED"};
  if (owners == Owners::ThisUser) {
    options.push_back(fmt::format("--user={}", getuid()));
  } else {
    for (const std::string& line : split(run("scontrol", {"show", "config"}), '\n')) {
      if (line.starts_with("PrivateData") && contains(line, "jobs")) return false;
    }
  }
  return trim(run("squeue", options)).empty();
}

bool lacks_nodes_for(std::vector<std::string> options) {
  options.insert(options.end(), {"--test-only", "--wrap=true"});
  try {
    run("sbatch", options);
    return false;
  } catch (const Failure& refusal) {
    return contains(refusal.what(), "node configuration is not available");
  }
}

size_t array_limit() {
  const std::string configuration = run("scontrol", {"show", "config"});
  return std::min(limit_in(configuration, "MaxArraySize"),
                  limit_in(configuration, "max_array_tasks"));
}

void submit(const fs::path& script, std::vector<std::string> options) {
  options.push_back(script);
  run("sbatch", options);
}

bool cancel(const std::vector<std::string>& ids) {
  try {
    if (!ids.empty()) run("scancel", ids);
    return true;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace warpmark::workers::slurm
