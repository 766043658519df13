#include "built_program.hpp"

#include "marking/spec/machine_file.hpp"

namespace warpmark::test {

BuiltProgram::BuiltProgram(const fs::path& source, const std::string& machine,
                           const std::vector<std::string>& compiler_options)
    : options_{.budget = 1'000'000'000,
               .cpu_seconds = 60,
               .compiler_options = compiler_options,
               .interactive = false},
      program_(submission::open_file(source), spec::load_machine(spec::find_machine(machine, {})),
               options_) {}

result::RunResult BuiltProgram::run(const std::vector<std::string>& arguments, bool fast) const {
  pipeline::RunOptions options = options_;
  options.arguments = arguments;
  options.fast = fast;
  return program_.run(options);
}

}  // namespace warpmark::test
