#include "recorded_trials.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "execution/cache/entries.hpp"
#include "marking/checks/settling.hpp"
#include "support/text.hpp"

namespace warpmark::test {

RecordedTrials::RecordedTrials(const fs::path& file, const spec::Assignment& assignment)
    : part_(*assignment.part("4")), checks_(checks::make_checks(assignment, part_).on_runs) {
  const cache::Evidence evidence = load_recording(file);
  const spec::Program& program = *part_.program;
  // By the words of their keys: the hash at the end changes with any figure of the machine.
  const auto runs_of = [&](const char* owner, const std::string& words, bool is_timed) {
    std::vector<evidence::Run> found;
    for (const auto& [key, entry] : evidence) {
      if (key.starts_with(owner) && contains(key, words) && contains(key, " seed 0 ") != is_timed)
        found.push_back(cache::run_from(entry).value());
    }
    return found;
  };
  for (const spec::Case& test_case : program.cases) {
    const spec::Arguments arguments = test_case.draw(0);
    const std::string words =
        fmt::format("run {} slowed ", join(program.command_line(arguments), " "));
    std::vector<evidence::Run>& runs = runs_.emplace_back();
    for (const trace::Slowdown& speed : test_case.speeds)
      std::ranges::move(
          runs_of("submission",
                  fmt::format("{}{} {} {} ", words, speed.upload, speed.compute, speed.download),
                  false),
          std::back_inserter(runs));
    if (!runs.empty()) trials.emplace_back(program, test_case, arguments, runs);
    const std::vector<evidence::Run>& references =
        runs_.emplace_back(runs_of("reference", words, true));
    size_t round = 0;
    for (evidence::Run& run : runs_of("submission", words, true)) {
      timed_runs.push_back(&runs_.emplace_back().emplace_back(std::move(run)));
      trials.emplace_back(program, test_case, arguments, runs_.back(), &references.at(round++))
          .is_timed = true;
    }
  }
  if (trials.empty())
    throw std::invalid_argument("the spec's cases are not those of " + file.string());
}

result::Part RecordedTrials::marks() const {
  result::Part marks{part_.id, part_.title, part_.credits};
  std::vector<checks::Observation> observations;
  for (const checks::ProgramCheck& check : checks_) check.judge(trials, observations);
  checks::settle(*part_.program, observations, {}, marks);
  return marks;
}

bool RecordedTrials::want_another_round() const {
  return std::ranges::any_of(checks_, [&](const checks::ProgramCheck& check) {
    return check.wants_another_round && check.wants_another_round(trials, trials.front().test_case);
  });
}

}  // namespace warpmark::test
