#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "marking/checks/further_runs.hpp"
#include "marking/checks/incidents.hpp"
#include "support/text.hpp"

namespace warpmark::checks::races_kind {
namespace {

constexpr const char* kCode = "data-race";

struct Access {
  bool is_write = false;
  bool is_atomic = false;
  trace::SourceLine where;

  std::string describe() const {
    return fmt::format("{} {}{}", is_atomic ? "an atomic" : "a", is_write ? "write" : "read",
                       where.line > 0 ? fmt::format(" at {}:{}", where.file, where.line) : "");
  }
};

struct Race {
  bool is_after_free = false;
  /// The later access comes first.
  std::vector<Access> accesses;
};

/// Parses the first race in the sanitizer's log, whose frames are `#number offset module`.
std::optional<Race> race_in(const std::string& log, const evidence::Run& run) {
  std::optional<Race> race;
  bool is_in_access = false;
  for (const std::string& line : split(lower(log), '\n')) {
    const std::vector<std::string> words = split_words(line);
    if (contains(line, "warning: threadsanitizer: ")) {
      if (race) break;
      if (contains(line, "data race") || contains(line, "use-after-free"))
        race = {.is_after_free = contains(line, "use-after-free")};
    } else if (words.empty()) {
      is_in_access = false;
    } else if (race && (contains(line, "read of size") || contains(line, "write of size"))) {
      race->accesses.push_back({contains(line, "write of size"), contains(line, "atomic")});
      is_in_access = true;
    } else if (is_in_access && words.size() == 3 && !contains(words[2], ".so") &&
               race->accesses.back().where.line == 0) {
      race->accesses.back().where = run.line_at(std::strtoull(words[1].c_str(), nullptr, 16));
    }
  }
  return race;
}

std::string hint_for(const Race& race, const evidence::Run& run) {
  const Access& later = race.accesses[0];
  const Access& earlier = race.accesses[1];
  if (race.is_after_free) return "";
  if (const trace::SourceLine wait =
          run.line_at(std::strtoull(report_of(run, "addresses-shallow-wait").c_str(), nullptr, 16));
      wait.line > 0) {
    return fmt::format(
        "The taskwait at {}:{} waits for the task's children, but not for the tasks that they have "
        "made. Use a taskgroup, or let each task wait for its own children.",
        wait.file, wait.line);
  }
  if (later.is_write && earlier.is_write && later.where == earlier.where && later.where.line > 0)
    return "Several threads write the same memory in this one line. Each thread of a team runs all "
           "of a parallel region, unless `for` shares it out or `single` leaves it to one.";
  return "";
}

Observation describe(Race race, const Trial& trial) {
  race.accesses.resize(2);
  // An access may lack a line, if the sanitizer lost its stack or the harness made it.
  const bool is_swapped = race.accesses[0].where.line == 0;
  Observation observation{.trial = &trial,
                          .code = kCode,
                          .where = race.accesses[is_swapped ? 1 : 0].where,
                          .other = race.accesses[is_swapped ? 0 : 1].where,
                          .keeps_code = true,
                          .hint = hint_for(race, trial.run)};
  observation.message =
      fmt::format("{}, in {}.",
                  race.is_after_free ? "Memory is used after it was freed"
                                     : "Two threads use the same memory with nothing to order them",
                  trial.describe());
  observation.observed =
      race.is_after_free ? race.accesses[0].describe()
                         : fmt::format("{} in one thread, and {} in another",
                                       race.accesses[0].describe(), race.accesses[1].describe());
  return observation;
}

std::optional<Observation> observe(const Trial& trial) {
  const evidence::Run& run = trial.run;
  const std::string state(trim(report_of(run, "race-detector")));
  if (state != "ready") {
    const std::string why = state.empty() ? last_output_line(run) : state;
    return Observation{.trial = &trial,
                       .code = kCode,
                       .message = "Not run: the race detector cannot start on this machine.",
                       .observed = why.empty() ? "it " + run.ending : printable(why, 300),
                       .kind = Observation::NotRun};
  }
  for (const auto& [name, log] : run.reports) {
    if (!name.starts_with("addresses-races")) continue;
    if (const auto race = race_in(log, run)) return describe(*race, trial);
  }
  if (run.outcome.succeeded()) return std::nullopt;
  return unfinished(trial, kCode, "Under the race detector");
}

ProgramCheck make(const Setup& setup) {
  ProgramCheck check{{kCode}, [](const std::vector<Trial>& trials, auto& observations) {
                       for (const Trial& trial : trials) {
                         if (trial.toolchain.empty()) continue;
                         if (const auto seen = observe(trial)) observations.push_back(*seen);
                       }
                     }};
  const std::string toolchain = setup.node.text_or("toolchain", "openmp-races");
  for (const spec::Node& name : setup.node.items_of("cases"))
    check.extra_runs.push_back({toolchain, case_at(setup, name).name});
  if (!check.extra_runs.empty()) return check;
  for (const spec::Case& test_case : setup.part.program->cases) {
    if (!test_case.is_only_for_checks && test_case.needs_memory == 0)
      check.extra_runs.push_back({toolchain, test_case.name});
  }
  return check;
}

using spec::Shape;

const Registration kKind(
    {.name = "races",
     .description = "ThreadSanitizer finds no data race in a host program.",
     .settings =
         {{"cases", spec::list_of(Shape::Text),
           "Only these cases run under the sanitizer. By default all ordinary cases without "
           "`needs_memory` do."},
          {"toolchain", Shape::Text,
           "This toolchain builds the program with the sanitizer. The default is `openmp-races`."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::races_kind
