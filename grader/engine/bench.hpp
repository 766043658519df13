#pragma once

#include <optional>

#include "checks/check.hpp"
#include "engine/options.hpp"
#include "runner/runner.hpp"

namespace warpmark::engine {

/// Turns a build that made no program into the finding that says why.
result::Finding build_failure(const toolchain::Build& build);

/// A submission's programs, built for one part and ready to be run.
class Bench {
 public:
  /// Throws CannotRun.
  Bench(const spec::Assignment& assignment, const spec::Part& part,
        const intake::Submission& submission, const Options& options);

  /// Marks the program. Of several, it is the first that earns full marks, or else a case for
  /// review.
  void mark(const std::vector<checks::ProgramCheck>& checks, bool quick, result::Part& marks);
  /// The program that mark() settled on, or the only one; null if there is none.
  const runner::Runner* chosen() const { return chosen_ ? &*chosen_ : nullptr; }
  const toolchain::Build& build() const { return build_; }
  /// The limits for these arguments, with a replay of the launches.
  runner::Request request_for(const spec::Arguments& arguments) const;

 private:
  void mark_program(const runner::Runner& runner, const std::vector<checks::ProgramCheck>& checks,
                    bool quick, result::Part& marks) const;
  std::vector<runner::Run> run_case(const runner::Runner& runner,
                                    const spec::Case& test_case) const;
  /// One run for each case that is not left out, by the case's name.
  std::map<std::string, runner::Run> run_reference(bool quick) const;
  void mark_failed_build(result::Part& marks) const;
  std::string run_command() const;

  const spec::Assignment& assignment_;
  const spec::Part& part_;
  const spec::Program& program_;
  const intake::Submission& submission_;
  const Options& options_;
  ScratchDirectory scratch_;
  toolchain::Toolchain toolchain_;
  toolchain::Build build_;
  std::optional<runner::Runner> chosen_;
};

}  // namespace warpmark::engine
