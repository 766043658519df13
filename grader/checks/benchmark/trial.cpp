#include "checks/benchmark/trial.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::checks {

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

}  // namespace warpmark::checks
