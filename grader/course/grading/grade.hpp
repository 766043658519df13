#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/grading/publish.hpp"
#include "course/workers/batch.hpp"

namespace warpmark::grading {

/// What is left out of `seed`, `roster` and `policy` is what the gradebook was last given.
struct Request {
  /// Its seed is not used.
  pipeline::Options options;
  fs::path download;
  fs::path out;
  /// For a new gradebook, a secret one is drawn.
  std::optional<uint64_t> seed;
  std::optional<fs::path> roster;
  std::optional<fs::path> policy;
  /// Builds and runs everything again.
  bool fresh = false;
  /// Takes the download even if it looks like another assignment's, or is older than another.
  bool force = false;
  /// Variants are drawn from it; without one, the defaults hold. It is never kept.
  std::string secret;
  /// Is given the submissions that need marking, if there are any.
  std::function<void(workers::Batch&)> mark;
};

struct Graded {
  std::string platform;
  /// New or changed submissions, and those that were not run before.
  size_t marked = 0;
  /// Judged anew from the kept evidence.
  size_t rescored = 0;
  size_t unchanged = 0;
  /// Because of `quick`.
  bool left_out_cases = false;
  Publication publication;
};

/// From a download to the exports, doing only what has changed since the last call.
Graded grade(const Request& request);

/// Draws a seed that no student has, with no more bits than a reader of JSON keeps exactly.
uint64_t secret_number();

/// Throws UsageError if the policy names someone who is not in the class.
void expect_fit(const std::optional<gradebook::KeptFile>& policy,
                const std::optional<gradebook::KeptFile>& roster, gradebook::Run run);

/// Reads a policy or a roster for the gradebook to keep.
gradebook::KeptFile kept_file(const fs::path& path);
/// The same, and throws UsageError for a fault in the policy.
gradebook::KeptFile kept_policy(const fs::path& path);

}  // namespace warpmark::grading
