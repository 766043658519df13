#pragma once

#include "marking/pipeline/reference.hpp"

namespace warpmark::pipeline {

result::Finding build_failure(const builder::Build& build);
result::Finding not_run(const CannotRun& problem, double credits);

/// Builds a submission's programs for one part, runs the cases and applies the checks.
class ProgramMarker {
 public:
  ProgramMarker(const spec::Assignment& assignment, const spec::Part& part,
                const submission::Submission& submission, const Options& options);

  /// Of several programs, those named as old are ignored. If more than one remains, all must be
  /// free of faults, or the part goes to review. Without `evidence`, no check concludes.
  void mark(const std::vector<checks::ProgramCheck>& checks, bool quick, result::Part& marks,
            const checks::Evidence* evidence = nullptr);
  std::optional<runner::Runner> chosen() { return own_.runner(); }
  runner::Request request_for(const spec::Arguments& arguments) const;

 private:
  struct Trials {
    TurnRuns runs;
    std::vector<checks::Trial> all;
    bool needs_reference = false;
    std::map<const checks::ProgramCheck*, std::vector<checks::Trial>> extra;
  };

  std::vector<checks::Observation> observe(const Trials& trials) const;
  result::Part judged(const Trials& trials, result::Part marks, bool concludes = false);
  void mark_program(bool quick, result::Part& marks);
  void run_large_case(const spec::Case& test_case, Trials& trials, result::Part& marks);
  void run_timed_rounds(const checks::ProgramCheck& check, const result::Part& marks,
                        Trials& trials);
  void add_trials(const std::vector<Turn>& turns, bool compares, Trials& trials,
                  std::vector<checks::Trial>& list);
  /// Returns a `not-run` finding if a run that the check requires could not be made.
  std::optional<result::Finding> run_extras(const checks::ProgramCheck& check, bool quick,
                                            Trials& trials);
  Reference& reference();
  void mark_failed_build(result::Part& marks);
  void mark_one_of_several(const builder::Build& build, bool quick, result::Part& marks);

  const spec::Assignment& assignment_;
  const spec::Part& part_;
  const spec::Program& program_;
  const Options& options_;
  CaseRunner own_;
  std::optional<Reference> reference_;
  /// These two are set while mark() runs.
  const std::vector<checks::ProgramCheck>* checks_ = nullptr;
  const checks::Evidence* evidence_ = nullptr;
};

}  // namespace warpmark::pipeline
