#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/policy.hpp"
#include "marking/pipeline/options.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::grading {

constexpr const char* kUnclearFiles = "unclear-files";

/// A standing is one submission's raw result with the overrides and then the policy applied.
struct Standing {
  result::Student student;
  result::Result result;
  /// This is set if a marker has to decide the penalty, for a draft or an unclear time.
  bool needs_penalty = false;
  /// These overrides need a new decision, because the work or its maximum has changed.
  std::vector<gradebook::Override> reopened;
  /// These overrides refer to something that this run did not mark.
  std::vector<gradebook::Override> unapplied;
  std::vector<gradebook::Regrade> regrades;
};

/// A course is the gradebook's last run, seen under the current policy and overrides.
class Course {
 public:
  explicit Course(gradebook::Gradebook& book);
  /// The run may list only some of the class, and need not be the gradebook's last.
  Course(gradebook::Gradebook& book, gradebook::Run run,
         std::shared_ptr<const gradebook::Policy> policy);

  gradebook::Gradebook& book() const { return book_; }
  const gradebook::Run& run() const { return run_; }
  /// Accepts a submission's id, a member's id or a unique name. Throws UsageError otherwise.
  const gradebook::Entry& entry_of(const std::string& who) const;
  /// Returns the overrides in force.
  std::vector<gradebook::Override> overrides_of(const gradebook::Entry& entry) const;
  /// Returns `not-run` for every part if the submission has no current result.
  result::Result raw_result_of(const gradebook::Entry& entry) const;
  Standing standing_of(const gradebook::Entry& entry) const;
  /// Returns a hash of everything that the standing depends on, without loading the result.
  std::string inputs_of(const gradebook::Entry& entry) const;
  std::vector<std::string> remarks() const;

 private:
  gradebook::Gradebook& book_;
  gradebook::Run run_;
  std::shared_ptr<const gradebook::Policy> policy_;
  std::string policy_hash_;
};

/// Works like Course::entry_of() on entries sorted by id. `kind` names them in the error message.
const gradebook::Entry& find_entry(const std::vector<gradebook::Entry>& entries,
                                   const std::string& who, const char* kind);

/// Throws UsageError if `who` names only one member of a team, since a decision affects them all.
void expect_whole_team(const gradebook::Entry& entry, const std::string& who);

result::ClassResult heading_of(const spec::Assignment& assignment,
                               const pipeline::Options& options);

/// Returns the worker's result, or `not-run` if it has credits that the heading does not allow.
result::Result if_possible(result::Result result, const result::ClassResult& heading);

result::Result not_run(const result::ClassResult& heading, const std::string& reason);

}  // namespace warpmark::grading
