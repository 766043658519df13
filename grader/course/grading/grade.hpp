#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/grading/publish.hpp"
#include "course/workers/batch.hpp"

namespace warpmark::grading {

/// An unset `seed`, `roster` or `policy` keeps the value that the gradebook was last given.
struct Request {
  /// The seed in these options is ignored.
  pipeline::Options options;
  fs::path download;
  fs::path out;
  /// A new gradebook draws a secret seed if none is given.
  std::optional<uint64_t> seed;
  std::optional<fs::path> roster;
  std::optional<fs::path> policy;
  /// `fresh` discards the stored evidence and results, so that everything is built and run again.
  bool fresh = false;
  /// `force` accepts a download that looks outdated or like another assignment's.
  bool force = false;
  /// Variants are drawn from the secret, which is never stored. Empty selects the default variant.
  std::string secret;
  std::function<void(workers::Batch&)> mark;
};

struct Graded {
  std::string platform;
  size_t marked = 0;
  /// A submission is rescored when unchanged work is judged again from its stored evidence.
  size_t rescored = 0;
  size_t unchanged = 0;
  bool left_out_cases = false;
  Publication publication;
};

/// Takes a download all the way to the exports, redoing only what has changed since the last call.
Graded grade(const Request& request);

/// Returns the folder of the template, or "".
std::string starter_of(const spec::Assignment& assignment);

/// Draws an unguessable number of 53 bits, the most that every JSON reader keeps exactly.
uint64_t secret_number();

/// Throws UsageError if the policy names someone who is not in the class.
void expect_fit(const std::optional<gradebook::KeptFile>& policy,
                const std::optional<gradebook::KeptFile>& roster, gradebook::Run run);

gradebook::KeptFile kept_file(const fs::path& path);
/// Works like kept_file(), but also throws UsageError if the policy is invalid.
gradebook::KeptFile kept_policy(const fs::path& path);

}  // namespace warpmark::grading
