#include "sandbox/confinement.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>

#include "sandbox/control_group.hpp"
#include "sandbox/process.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::sandbox {
namespace {

std::vector<fs::path> always_hidden;
constexpr std::array kStrongestFirst{Level::Bubblewrap, Level::Landlock, Level::None};
constexpr const char* kVariable = "WARPMARK_CONFINEMENT";

std::atomic<bool> may_run_unconfined = false;
std::atomic<bool> ran_unconfined = false;

Level ceiling() {
  const char* chosen = std::getenv(kVariable);
  if (!chosen || !*chosen) return Level::Bubblewrap;
  for (const Level level : kStrongestFirst) {
    if (name_of(level) == chosen) return level;
  }
  throw UsageError(fmt::format("{} is '{}'. Set it to bubblewrap, landlock or none, or unset it.",
                               kVariable, printable(chosen, 40)));
}

std::string try_out(Level level) {
  if (level == Level::Landlock && landlock_version() == 0)
    return "the kernel has no Landlock, or it is switched off";
  ControlGroup::remove_abandoned();
  try {
    std::vector<Job> jobs;
    jobs.push_back({.command = {"true"}});
    const ProcessOutcome outcome = supervise(std::move(jobs), level).front();
    if (outcome.succeeded()) return "";
    return fmt::format("an empty job {}: {}", describe(outcome, {}),
                       printable(trim(outcome.errors), 300));
  } catch (const CannotRun& problem) {
    return problem.what();
  }
}

}  // namespace

std::string name_of(Level level) {
  return std::array{"none", "landlock", "bubblewrap"}.at(static_cast<size_t>(level));
}

const std::string& obstacle_to(Level level) {
  static std::mutex lock;
  static std::map<Level, std::string> obstacles;
  const std::scoped_lock held(lock);
  if (!obstacles.contains(level)) obstacles.emplace(level, try_out(level));
  return obstacles.at(level);
}

Level level_in_force() {
  for (const Level level : {Level::Bubblewrap, Level::Landlock}) {
    if (level <= ceiling() && obstacle_to(level).empty()) return level;
  }
  return Level::None;
}

std::string why_no_stronger() {
  std::vector<std::string> reasons;
  if (ceiling() != Level::Bubblewrap)
    reasons.push_back(fmt::format("{} is {}", kVariable, name_of(ceiling())));
  for (const Level level : kStrongestFirst) {
    if (level <= ceiling() && level > level_in_force()) reasons.push_back(obstacle_to(level));
  }
  return join(reasons, "; ");
}

void hide_from_all_jobs(const fs::path& folder) { always_hidden.push_back(folder); }

const std::vector<fs::path>& hidden_from_all_jobs() { return always_hidden; }

void allow_unconfined() { may_run_unconfined = true; }

bool has_run_unconfined() { return ran_unconfined; }

Level level_for_job() {
  const Level level = level_in_force();
  if (level != Level::None) return level;
  if (!may_run_unconfined) {
    throw CannotRun(fmt::format(
        "nothing here can confine a submission ({}). `warpmark doctor` says how to mend that; with "
        "--unconfined, submissions run all the same and can read the key.",
        why_no_stronger()));
  }
  if (const std::string& obstacle = obstacle_to(level); !obstacle.empty()) {
    throw CannotRun(fmt::format("no program can be run here ({}; {}). See `warpmark doctor`.",
                                why_no_stronger(), obstacle));
  }
  ran_unconfined = true;
  return level;
}

int landlock_version() {
  constexpr long kCreateRuleset = 444;
  constexpr unsigned kAskVersion = 1;
  return static_cast<int>(std::max(syscall(kCreateRuleset, nullptr, 0, kAskVersion), 0L));
}

}  // namespace warpmark::sandbox
