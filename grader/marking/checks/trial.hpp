#pragma once

#include <any>
#include <string>
#include <vector>

#include "execution/evidence/run.hpp"
#include "marking/spec/program.hpp"

namespace warpmark::checks {

/// A Trial holds the runs of one case, one for each of the case's speeds.
struct Trial {
  /// `all_runs` must outlive the trial.
  Trial(const spec::Program& rules, const spec::Case& which, const spec::Arguments& given,
        const std::vector<evidence::Run>& all_runs, const evidence::Run* reference_run = nullptr);

  const spec::Program& program;
  const spec::Case& test_case;
  spec::Arguments arguments;
  std::vector<std::string> command_line;
  /// `run` is at the machine's own speed. `reference` is null unless a check asks for it.
  const evidence::Run& run;
  const evidence::Run* reference;
  const std::vector<evidence::Run>& runs;
  /// A timed trial is one round of timing on a real GPU, beside the reference.
  bool is_timed = false;
  /// The toolchain is empty unless this is an extra run.
  std::string toolchain;
  /// Checks cache here what they derive from the runs, so that it is computed once.
  mutable std::any derived;

  /// Returns text such as "the case 'odd' (n = 5, threads = 2)".
  std::string describe() const;
  bool is_large() const { return test_case.needs_memory > 0; }
};

struct Observation {
  enum Kind { Fault, Undecided, NotRun, Advice };
  const Trial* trial = nullptr;
  std::string code;
  std::string message;
  trace::SourceLine where;
  std::string expected;
  std::string observed;
  Kind kind = Fault;
  /// If one of these codes is charged, the observation becomes a note under that finding.
  std::vector<std::string> follows_from;
  /// The count multiplies a deduction that is charged for each occurrence.
  int count = 1;
  trace::SourceLine other;
  /// The case's `failures_count_as` does not replace this observation's code.
  bool keeps_code = false;
  std::string hint;
  /// A mere sign is no fault once a cause is found, so it does not raise that cause's price.
  bool is_symptom = false;
  /// After a cause with one of these codes, the observation is a mere symptom.
  std::vector<std::string> excused_by;
  std::string occasion;
};

}  // namespace warpmark::checks
