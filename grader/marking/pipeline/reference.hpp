#pragma once

#include "execution/cache/recording.hpp"
#include "marking/pipeline/case_runner.hpp"

namespace warpmark::pipeline {

bool has_reference(const spec::Assignment& assignment);
/// Dropping the model answers keeps the reference's cached runs valid when a key changes.
submission::Submission without_key(submission::Submission reference,
                                   const spec::Assignment& assignment);

/// A Reference gives the reference solution's runs: made here, or read from a release's recording.
class Reference {
 public:
  /// Throws CannotRun if the solution or the harness does not build.
  Reference(const spec::Assignment& assignment, const spec::Program& program,
            const std::vector<checks::ProgramCheck>& checks, const Options& options);

  /// The run lasts as long as the Reference. Throws CannotRun.
  const evidence::Run& run(const Turn& turn);

 private:
  /// This is set if the reference solution is built from other files than the student's.
  std::optional<spec::Program> other_program_;
  std::optional<CaseRunner> runner_;
  TurnRuns runs_;
  cache::Recording recording_;
};

}  // namespace warpmark::pipeline
