#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "gpu/trace/uses.hpp"
#include "marking/checks/paper/answer_sheet.hpp"
#include "marking/checks/trial.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"

/// A check is a pure function from evidence to a verdict. It builds nothing and runs nothing.
namespace warpmark::checks {

/// A Script is an instructor's program, with what it is to read.
struct Script {
  std::vector<std::string> command;
  std::vector<plan::CaseFile> own_files;
  /// The names are relative to kEvidenceFolder.
  std::map<std::string, Bytes> evidence_files;
  std::string input;
  double cpu_seconds = 0;

  static constexpr const char* kEvidenceFolder = "/evidence";
};

struct Evidence {
  const spec::Assignment& assignment;
  const spec::Part& part;
  const submission::Submission& submission;
  const AnswerSheet& sheet;
  std::function<const result::Part&(const std::string& id)> marks_of;
  /// Runs a script confined, and returns its output. Throws CannotRun if the script fails.
  std::function<std::string(const Script&)> run_script;
};

/// A check gets this once, after all runs.
struct Conclusion {
  const Evidence& evidence;
  const std::vector<Trial>& trials;
  /// The list is empty unless the part has a check of the kind `uses`.
  const std::vector<trace::Use>& uses;
  std::vector<Observation>& observations;
  std::vector<Award>& awards;
};

/// A Check judges the submitted files and carries its own credits.
class Check {
 public:
  virtual ~Check() = default;
  virtual double credits() const = 0;
  virtual void judge(const Evidence& evidence, result::Part& marks) const = 0;
  virtual void solve(const AnswerSheet& /*model*/,
                     std::vector<result::Solution>& /*solutions*/) const {}
};

/// An ExtraRun repeats a case with the same files, built and started by another toolchain.
struct ExtraRun {
  std::string toolchain;
  std::string case_name;
  /// The reference gets this run too, even if the check needs it for nothing else.
  bool needs_reference = false;
  /// A timed run needs this many cores to be meaningful.
  unsigned least_cores = 0;
};

/// A ProgramCheck judges a program's runs. The spec's deductions price its observations.
struct ProgramCheck {
  std::vector<std::string> codes;
  std::function<void(const std::vector<Trial>& trials, std::vector<Observation>& observations)>
      judge = [](const auto&, auto&) {};
  bool needs_reference = false;
  /// These cases are timed in rounds, on a real GPU or the host, until `wants_another_round` is
  /// false.
  std::vector<std::string> timed_cases;
  /// A finding with one of these codes cancels the timing.
  std::vector<std::string> timed_unless;
  std::function<bool(const std::vector<Trial>& trials, const spec::Case& timed)>
      wants_another_round;
  /// The extra runs that could be made are appended to the trials, for this check only.
  std::vector<ExtraRun> extra_runs;
  /// The first check that has this function draws the timeline of the report.
  std::function<result::Timeline(const std::vector<Trial>& trials)> draw;
  /// `conclude` awards these credits. With them, timed runs record the harness's sections.
  double credits = 0;
  std::function<void(const Conclusion&)> conclude;
  /// The runs then record the host's CPU time.
  bool measures_host = false;
  /// `validate` shows these doubts about the check's settings.
  std::set<std::string> warnings;
};

struct PartChecks {
  std::vector<std::unique_ptr<Check>> on_files;
  std::vector<ProgramCheck> on_runs;
};

/// Throws UsageError for an unknown kind, a code without a deduction, or mismatched credits.
PartChecks make_checks(const spec::Assignment& assignment, const spec::Part& part);

void record(result::Part& marks, result::Item item, result::Finding finding);

}  // namespace warpmark::checks
