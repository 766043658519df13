#pragma once

#include <any>
#include <string>
#include <vector>

#include "execution/evidence/run.hpp"
#include "marking/spec/program.hpp"

namespace warpmark::checks {

/// One case of the spec, run at each of its speeds.
struct Trial {
  /// Refers to `all_runs`, which must outlive it.
  Trial(const spec::Program& rules, const spec::Case& which, const spec::Arguments& given,
        const std::vector<evidence::Run>& all_runs, const evidence::Run* reference_run = nullptr);

  const spec::Program& program;
  const spec::Case& test_case;
  spec::Arguments arguments;
  std::vector<std::string> command_line;
  /// At the machine's own speed. The reference's is null unless a check asks for it.
  const evidence::Run& run;
  const evidence::Run* reference;
  /// A case has one run for each of its speeds.
  const std::vector<evidence::Run>& runs;
  /// One of the rounds in which a case is timed on a real GPU, beside the reference.
  bool is_timed = false;
  /// Of an extra run; empty for the usual ones.
  std::string toolchain;
  /// Checks that derive the same from the runs keep it here, so that it is worked out once.
  mutable std::any derived;

  /// "the case 'odd' (n = 5, threads = 2)"
  std::string describe() const;
  bool is_large() const { return test_case.needs_memory > 0; }
};

/// Something that a check saw in one trial.
struct Observation {
  enum Kind { Fault, Undecided, NotRun, Advice };
  const Trial* trial = nullptr;
  std::string code;
  std::string message;
  trace::SourceLine where;
  std::string expected;
  std::string observed;
  Kind kind = Fault;
  /// It is settled under one of these if that was found, since it may be no more than a
  /// consequence.
  std::vector<std::string> follows_from;
  /// For deductions that are charged for each occurrence.
  int count = 1;
  trace::SourceLine other;
  /// It is no failure of its case, so `failures_count_as` leaves it alone.
  bool keeps_code = false;
  /// In place of the built-in hint, where the mistake itself is known.
  std::string hint;
  /// It is no fault at all once a cause is found, so it does not raise that cause's price.
  bool is_only_a_sign = false;
  /// After a cause with one of these codes, the observation is only a sign.
  std::vector<std::string> excused_by;
  /// These words replace the case's name in "Only in the case ...".
  std::string occasion;
};

}  // namespace warpmark::checks
