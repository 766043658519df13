#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "execution/cache/cached_program.hpp"
#include "marking/checks/check.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::pipeline {

result::Finding build_failure(const builder::Build& build);
result::Finding not_run(const CannotRun& problem, double credits);

/// Builds a submission's programs for one part, runs the cases and applies the checks.
class ProgramMarker {
 public:
  ProgramMarker(const spec::Assignment& assignment, const spec::Part& part,
                submission::Submission submission, const Options& options,
                const std::string& owner = "submission");

  /// Of several programs, those named as old are ignored. If more than one remains, all must be
  /// free of faults, or the part goes to review.
  void mark(const std::vector<checks::ProgramCheck>& checks, bool quick, result::Part& marks);
  std::optional<runner::Runner> chosen();
  runner::Request request_for(const spec::Arguments& arguments) const;

 private:
  /// The trials refer to `runs`, which is a deque so that it can grow without moving them.
  struct Trials {
    std::deque<std::vector<evidence::Run>> runs;
    std::vector<checks::Trial> all;
    bool needs_reference = false;
    std::map<const checks::ProgramCheck*, std::vector<checks::Trial>> extra;
  };
  /// Round 0 is the case's ordinary run, and later rounds time it on a real GPU.
  struct Turn {
    const spec::Case* test_case = nullptr;
    uint64_t round = 0;
  };

  void judge(const std::vector<checks::ProgramCheck>& checks, const Trials& trials,
             result::Part& marks) const;
  void mark_program(const std::vector<checks::ProgramCheck>& checks, bool quick,
                    result::Part& marks);
  void run_large_case(const spec::Case& test_case, Trials& trials, result::Part& marks);
  void run_timed_rounds(const checks::ProgramCheck& check, const result::Part& so_far,
                        Trials& trials);
  void add_trials(const std::vector<Turn>& turns, Trials& trials);
  /// Appends the runs of each turn to `runs`, and stops after an ordinary case times out.
  void run_turns(cache::CachedProgram& cached, const std::vector<Turn>& turns,
                 std::deque<std::vector<evidence::Run>>& runs);
  std::vector<cache::CachedProgram::Done> run_turn(cache::CachedProgram& cached, Turn turn);
  /// Returns a `not-run` finding if a run that the check requires could not be made.
  std::optional<result::Finding> run_extras(const checks::ProgramCheck& check, bool quick,
                                            Trials& trials);
  void run_extra(const checks::ExtraRun& extra, const spec::Case& test_case, bool compares,
                 Trials& trials, std::vector<checks::Trial>& done);
  cache::CachedProgram& built_with(const std::string& toolchain);
  runner::Request request_for(Turn turn) const;
  ProgramMarker& reference();
  void mark_failed_build(result::Part& marks);
  void mark_one_of_several(const builder::Build& build,
                           const std::vector<checks::ProgramCheck>& checks, bool quick,
                           result::Part& marks);

  const spec::Assignment& assignment_;
  const spec::Part& part_;
  const spec::Program& program_;
  submission::Submission submission_;
  const Options& options_;
  std::string owner_;
  cache::CachedProgram cached_;
  std::map<std::string, cache::CachedProgram> extra_builds_;
  std::optional<size_t> chosen_;
  /// This is set if the reference solution is built from other files than the student's.
  std::optional<spec::Part> reference_part_;
  std::unique_ptr<ProgramMarker> reference_;
};

}  // namespace warpmark::pipeline
