#pragma once

#include <map>
#include <string>
#include <vector>

#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/policy.hpp"

namespace warpmark::grading {

/// The code of the review that intake's doubts add to a part.
constexpr const char* kUnclearFiles = "unclear-files";

/// Where one submission stands: its raw result, then the overrides, then the policy.
struct Standing {
  result::Student student;
  result::Result result;
  /// It is late, and a person has to say what that costs.
  bool needs_penalty = false;
  /// Overrides that a marker has to make anew, as the work or its maximum has changed since.
  std::vector<gradebook::Override> reopened;
  /// Overrides of something that this run did not mark.
  std::vector<gradebook::Override> unapplied;
};

/// The gradebook's last run, with the policy and the overrides that are in force now.
class Course {
 public:
  /// Throws UsageError if nothing has been graded in it.
  explicit Course(gradebook::Gradebook& book);

  const gradebook::Run& run() const { return run_; }
  /// By its id, a member's id, or a name that only one has. Throws UsageError.
  const gradebook::Entry& entry_of(const std::string& who) const;
  const std::vector<gradebook::Override>& overrides_of(const gradebook::Entry& entry) const;
  /// Every part is `not-run` where the run ended before it came to this submission.
  result::Result raw_result_of(const gradebook::Entry& entry) const;
  Standing standing_of(const gradebook::Entry& entry) const;
  /// A hash of all that the standing follows from, found without reading the result.
  std::string inputs_of(const gradebook::Entry& entry) const;
  /// Where the policy and the class do not fit each other.
  std::vector<std::string> remarks() const;

 private:
  gradebook::Gradebook& book_;
  gradebook::Run run_;
  gradebook::Policy policy_;
  std::string policy_hash_;
  std::map<std::string, gradebook::ResultHead> heads_;
  std::map<std::string, std::vector<gradebook::Override>> overrides_;
};

/// As Course::entry_of(), among entries that are sorted by id. `kind` names them in the error.
const gradebook::Entry& find_entry(const std::vector<gradebook::Entry>& entries,
                                   const std::string& who, const char* kind);

/// Throws UsageError if `who` names one member of the team, since what is decided holds for all.
void expect_whole_team(const gradebook::Entry& entry, const std::string& who);

/// Every part `not-run`, for that reason.
result::Result not_run(const result::ClassResult& heading, const std::string& reason);

}  // namespace warpmark::grading
