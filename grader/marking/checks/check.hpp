#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "marking/checks/paper/answer_sheet.hpp"
#include "marking/checks/trial.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"

/// A check is a pure function from evidence to a verdict. It builds nothing and runs nothing.
namespace warpmark::checks {

struct Evidence {
  const spec::Assignment& assignment;
  const spec::Part& part;
  const submission::Submission& submission;
  const AnswerSheet& sheet;
  /// The marks of another part.
  std::function<const result::Part&(const std::string& id)> marks_of;
};

/// Judges what was handed in as files, and is worth credits of its own.
class Check {
 public:
  virtual ~Check() = default;
  virtual double credits() const = 0;
  virtual void judge(const Evidence& evidence, result::Part& marks) const = 0;
  /// Adds the worked solution, where there is one.
  virtual void solve(const AnswerSheet& /*model*/,
                     std::vector<result::Solution>& /*solutions*/) const {}
};

/// A further run of a case, with the same files built and started by another toolchain.
struct ExtraRun {
  std::string toolchain;
  std::string case_name;
  /// Where the toolchain is not installed, the check does without.
  bool is_optional = false;
  /// The reference is run so too, even if the check needs it nowhere else.
  bool needs_reference = false;
  /// The run is timed, and says nothing on a machine with fewer cores.
  unsigned least_cores = 0;
};

/// Judges the runs of a program. The spec's deductions put a price on what it observes.
struct ProgramCheck {
  std::vector<std::string> codes;
  std::function<void(const std::vector<Trial>& trials, std::vector<Observation>& observations)>
      judge;
  /// The reference solution must be run on each case too.
  bool needs_reference = false;
  /// A case that is timed on a real GPU, in rounds, for as long as the check asks for another.
  std::string timed_case;
  /// After a finding with one of these codes it is not.
  std::vector<std::string> timed_unless;
  std::function<bool(const std::vector<Trial>& trials)> wants_another_round;
  /// Those that could be made follow the usual trials, for this check only.
  std::vector<ExtraRun> extra_runs;
  /// The first check that has this function draws the timeline of the report.
  std::function<result::Timeline(const std::vector<Trial>& trials)> draw;
};

struct PartChecks {
  std::vector<std::unique_ptr<Check>> on_files;
  std::vector<ProgramCheck> on_runs;
};

/// Reads the part's checks. Throws UsageError for an unknown kind, a code without a deduction, or
/// credits that do not add up.
PartChecks make_checks(const spec::Assignment& assignment, const spec::Part& part);

/// Files the finding under the list that the status calls for, with an item for it.
void record(result::Part& marks, result::Item item, result::Finding finding);

}  // namespace warpmark::checks
