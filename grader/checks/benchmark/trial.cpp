#include "checks/benchmark/trial.hpp"

#include <algorithm>
#include <set>

#include <utility>
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

/// A large case only asks whether something breaks there that works elsewhere.
void rename_failures(std::vector<Observation>& observations) {
  const auto is_renamed = [](const Observation& observation) {
    return !observation.keeps_code && !observation.trial->test_case.failures_count_as.empty();
  };
  std::set<std::string> elsewhere;
  for (const Observation& observation : observations) {
    if (!is_renamed(observation) && observation.kind != Observation::Advice)
      elsewhere.insert(observation.code);
  }
  std::erase_if(observations, [&](const Observation& observation) {
    if (!is_renamed(observation)) return false;
    const auto is_known = [&](const std::string& code) { return elsewhere.contains(code); };
    return is_known(observation.code) || std::ranges::any_of(observation.follows_from, is_known);
  });
  for (Observation& observation : observations) {
    const std::string& code = observation.trial->test_case.failures_count_as;
    if (!is_renamed(observation) || observation.kind != Observation::Fault ||
        observation.trial->is_timed)
      continue;
    observation.code = code;
    const Trial& trial = *observation.trial;
    const std::string when = trial.readings.empty()
                                 ? "in " + trial.describe()
                                 : "with " + counted(trial.reading().elements, "element");
    const std::string named = "In " + trial.describe();
    const bool names_it = observation.message.starts_with(named);
    observation.message =
        "Only " + when +
        (names_it ? observation.message.substr(named.size()) : ": " + observation.message);
    observation.follows_from.clear();
    observation.count = 1;
  }
}

/// The same in a case that students may see, if there is one.
Observation shown_for(const Observation& observation, const std::vector<Observation>& all) {
  if (!observation.trial->test_case.is_hidden) return observation;
  const auto open = std::ranges::find_if(all, [&](const Observation& other) {
    return other.code == observation.code && other.kind == observation.kind &&
           !other.trial->test_case.is_hidden;
  });
  return open == all.end() ? observation : *open;
}

result::Finding finding_of(const Observation& observation, const spec::Deduction* deduction,
                           const std::string& run_command) {
  result::Finding finding{observation.code,       observation.message,  observation.where.file,
                          observation.where.line, observation.expected, observation.observed};
  finding.other_file = observation.other.file;
  finding.other_line = observation.other.line;
  // By hand, a program would wait for the input.
  if (observation.trial->test_case.standard_input.empty())
    finding.run = run_command + " " + join(observation.trial->command_line, " ");
  if (!observation.trial->test_case.is_hidden) return finding;
  if (observation.kind == Observation::NotRun) {
    finding.in_hidden_case = "Not run: a hidden case could not be judged.";
  } else if (deduction && observation.kind == Observation::Fault) {
    finding.in_hidden_case = "In a hidden case: " + deduction->meaning;
  } else {
    finding.in_hidden_case = "A hidden case may show " + observation.code + ".";
  }
  return finding;
}

}  // namespace

Trial::Trial(const spec::Program& rules, const spec::Case& which, const spec::Arguments& given,
             const std::vector<runner::Run>& runs, const runner::Run* reference_run)
    : program(rules),
      test_case(which),
      arguments(given),
      command_line(rules.command_line(given)),
      run(runs.front()),
      reference(reference_run) {
  if (!rules.has_workload()) return;
  for (const runner::Run& each : runs) readings.emplace_back(each, rules.workload, arguments);
  const bool all_ran =
      runs.size() == which.speeds.size() && std::ranges::all_of(readings, &Reading::is_whole);
  if (all_ran && (judges_timers() || is_large())) figures = find_figures(readings, rules);
}

std::string Trial::describe() const {
  std::vector<std::string> values;
  values.reserve(program.arguments.size());
  for (const std::string& name : program.arguments)
    values.push_back(name + " = " + std::to_string(arguments.at(name)));
  return "the case '" + test_case.name + (values.empty() ? "'" : "' (" + join(values, ", ") + ")");
}

const std::vector<std::string>& reasons_to_give_up() {
  static const std::vector<std::string> codes{
      "no-grid-stride",    "wrong-result",  "missing-transfer",      "wrong-precision",
      "repetitions-wrong", "out-of-bounds", "launch-config-ignored", "timer-not-synchronized"};
  return codes;
}

void settle(const spec::Program& program, std::vector<Observation> observations,
            const std::string& run_command, result::Part& marks) {
  // What may only follow from something else is settled after it.
  std::stable_partition(observations.begin(), observations.end(),
                        [](const Observation& each) { return each.follows_from.empty(); });
  rename_failures(observations);
  std::set<std::string> charged;
  std::set<std::string> noted;
  for (const Observation& observation : observations) {
    const spec::Deduction* deduction = program.deduction(observation.code);
    result::Finding finding =
        finding_of(shown_for(observation, observations), deduction, run_command);
    const auto cause = std::ranges::find_if(
        observation.follows_from, [&](const std::string& code) { return charged.contains(code); });
    if (cause != observation.follows_from.end()) finding.follows_from = *cause;
    if (charged.contains(finding.code)) continue;
    if (observation.kind == Observation::Advice || !finding.follows_from.empty() || !deduction) {
      if (noted.insert(finding.code).second) marks.notes.push_back(finding);
      continue;
    }
    finding.hint = observation.hint.empty() ? deduction->hint : observation.hint;
    finding.credits = deduction->credits * (deduction->each ? observation.count : 1);
    if (observation.kind == Observation::Fault) {
      charged.insert(finding.code);
      marks.findings.push_back(finding);
    } else if (observation.kind == Observation::NotRun) {
      finding.hint.clear();
      if (noted.insert("not-run " + std::exchange(finding.code, "not-run")).second)
        marks.not_run.push_back(finding);
    } else if (noted.insert("review " + finding.code).second) {
      marks.reviews.push_back(finding);
    }
  }
  // One check may only advise of what another charges for.
  std::erase_if(marks.notes, [&](const result::Finding& note) {
    return charged.contains(note.code) && note.follows_from.empty();
  });
  std::erase_if(marks.reviews,
                [&](const result::Finding& review) { return charged.contains(review.code); });
}

}  // namespace warpmark::checks
