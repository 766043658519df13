#pragma once

#include <any>
#include <string>
#include <vector>

#include "execution/evidence/run.hpp"
#include "marking/result/result.hpp"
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
  /// {seed} stands in the command line as 0.
  std::vector<std::string> command_line;
  /// `run` is at the machine's own speed. `reference` is null unless a check asks for it.
  const evidence::Run& run;
  const evidence::Run* reference;
  const std::vector<evidence::Run>& runs;
  /// A timed trial is one round of timing on a real GPU or on the host, beside the reference.
  bool is_timed = false;
  /// The toolchain is empty unless this is an extra run.
  std::string toolchain;
  /// Checks cache here what they derive from the runs, so that it is computed once.
  mutable std::any derived;
  /// Comparisons raise this as for result::Part::tolerance_used.
  mutable double tolerance_used = -1;

  /// Returns text such as "the case 'odd' (n = 5, threads = 2)".
  std::string describe() const;
  bool is_large() const { return test_case.needs_memory > 0; }
};

struct Observation {
  enum Kind { Fault, Undecided, NotRun, Advice };
  /// The trial is null if the observation concerns no one case.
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
  /// The program's output is wrong, whatever code the spec gives to that.
  bool is_wrong_result = false;
  /// The message holds the words of an instructor's script, which students must not read.
  bool is_for_staff = false;
  /// Observations of one check have the same number.
  size_t check = 0;
  std::vector<std::string> map;
  std::vector<result::Picture> pictures;
};

/// An Award holds credits that a check gives by itself, and not through the deductions.
struct Award {
  std::string id;
  double credits = 0;
  double earned = 0;
  /// These further credits wait for a marker, or for a run.
  double undecided = 0;
  std::string remark;
  /// The first fault explains the lost credits, and the first doubt the undecided ones.
  std::vector<Observation> reasons;
  /// The credits are lost if the program is wrong: in `test_case`, or else in any case.
  bool needs_right_result = true;
  const spec::Case* test_case = nullptr;
  std::optional<result::Figure> figure;
};

}  // namespace warpmark::checks
