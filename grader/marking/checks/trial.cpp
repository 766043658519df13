#include "marking/checks/trial.hpp"

#include "support/text.hpp"

namespace warpmark::checks {

Trial::Trial(const spec::Program& rules, const spec::Case& which, const spec::Arguments& given,
             const std::vector<evidence::Run>& all_runs, const evidence::Run* reference_run)
    : program(rules),
      test_case(which),
      arguments(given),
      command_line(rules.command_line(given, which)),
      run(all_runs.front()),
      reference(reference_run),
      runs(all_runs) {}

std::string Trial::describe() const {
  std::vector<std::string> values;
  values.reserve(program.arguments.size());
  for (const std::string& name : program.arguments)
    values.push_back(name + " = " +
                     (test_case.texts.contains(name) ? test_case.texts.at(name)
                                                     : std::to_string(arguments.at(name))));
  return "the case '" + test_case.name + (values.empty() ? "'" : "' (" + join(values, ", ") + ")");
}

}  // namespace warpmark::checks
