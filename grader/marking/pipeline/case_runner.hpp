#pragma once

#include <deque>
#include <optional>

#include "execution/cache/cached_program.hpp"
#include "marking/checks/check.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::pipeline {

struct Turn {
  const spec::Case* test_case = nullptr;
  /// Round 0 is the case's ordinary run, and later rounds time it on a real GPU or the host.
  uint64_t round = 0;
  /// The toolchain is empty for the program's own.
  std::string toolchain;
};

/// Each turn has one run for each of its case's speeds. A deque grows without moving them.
using TurnRuns = std::deque<std::vector<evidence::Run>>;

/// Gives the request the case's command line, input and files, with room in proportion to them.
/// The inputs are drawn from `seed`.
void add_case(const spec::Assignment& assignment, const spec::Program& program,
              const spec::Case& test_case, const spec::Arguments& arguments, uint64_t seed,
              runner::Request& request);

/// Builds one folder for a part, and runs its program on the part's cases.
class CaseRunner {
 public:
  CaseRunner(const spec::Assignment& assignment, const spec::Program& program,
             submission::Submission submission, const Options& options, std::string owner);

  const submission::Submission& submission() const { return submission_; }
  const builder::Build& build() { return cached_.build(); }
  /// Later runs record what these checks need.
  void prepare_for(const std::vector<checks::ProgramCheck>& checks);
  std::optional<runner::Runner> runner();
  uint64_t seed() const;
  spec::Arguments arguments_of(const Turn& turn) const;
  runner::Request request_for(const spec::Arguments& arguments) const;
  /// Appends the runs of each turn to `runs`. The turns must have one toolchain. A timeout ends
  /// them early, unless cases have credits of their own.
  void run(const std::vector<Turn>& turns, TurnRuns& runs);

  /// This is the index of the build's program that is run.
  std::optional<size_t> chosen;

 private:
  runner::Request request_for(const Turn& turn) const;
  std::vector<cache::CachedProgram::Done> run_turn(cache::CachedProgram& cached, const Turn& turn);
  cache::CachedProgram& built_with(const std::string& toolchain);

  const spec::Assignment& assignment_;
  const spec::Program& program_;
  submission::Submission submission_;
  const Options& options_;
  std::string owner_;
  cache::CachedProgram cached_;
  std::map<std::string, cache::CachedProgram> extra_builds_;
  bool measures_host_ = false;
  std::set<std::string> timed_for_credits_;
};

}  // namespace warpmark::pipeline
