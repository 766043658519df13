#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "execution/cache/cached_program.hpp"
#include "marking/checks/check.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::pipeline {

/// Turns a build that made no program into the finding that says why.
result::Finding build_failure(const builder::Build& build);
result::Finding not_run(const CannotRun& problem, double credits);

/// A submission's programs, built for one part and ready to be run.
class ProgramMarker {
 public:
  /// Throws CannotRun.
  ProgramMarker(const spec::Assignment& assignment, const spec::Part& part,
                submission::Submission submission, const Options& options,
                const std::string& owner = "submission");

  /// Marks the program. Of several, those that are called old do not count, and the others must
  /// all be free of faults; else it is a case for review.
  void mark(const std::vector<checks::ProgramCheck>& checks, bool quick, result::Part& marks);
  /// For the program that mark() settled on, or the only one; nothing if there is none.
  std::optional<runner::Runner> chosen();
  /// The limits for these arguments, with a replay of the launches.
  runner::Request request_for(const spec::Arguments& arguments) const;

 private:
  /// The trials of one program, with the runs that they refer to.
  struct Trials {
    std::deque<std::vector<evidence::Run>> runs;
    std::vector<checks::Trial> all;
    bool needs_reference = false;
    /// Those of their extra runs, for the checks that have any.
    std::map<const checks::ProgramCheck*, std::vector<checks::Trial>> extra;
  };
  /// A case, or with `round` above 0 one of the runs in which it is timed.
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
  /// Adds the runs of each turn to `runs`, up to the first that does not end.
  void run_turns(cache::CachedProgram& cached, const std::vector<Turn>& turns,
                 std::deque<std::vector<evidence::Run>>& runs);
  std::vector<cache::CachedProgram::Done> run_turn(cache::CachedProgram& cached, Turn turn);
  /// Says why, if one that the check needs could not be made.
  std::optional<result::Finding> run_extras(const checks::ProgramCheck& check, bool quick,
                                            Trials& trials);
  void run_extra(const checks::ExtraRun& extra, const spec::Case& test_case, bool compares,
                 Trials& trials, std::vector<checks::Trial>& done);
  /// Throws CannotRun unless it builds.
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
  /// Where the reference solution is another program than the student's.
  std::optional<spec::Part> reference_part_;
  std::unique_ptr<ProgramMarker> reference_;
};

}  // namespace warpmark::pipeline
