#pragma once

#include <map>
#include <string>

#include "authoring/solutions.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::authoring {

struct ReleasedPart {
  spec::Node node;
  /// The keys are paths within the release. Files that may be large are copied from where they lie.
  Files files;
  std::map<fs::path, fs::path> copies;
  /// The remarks tell the instructor what was left out unasked.
  std::vector<std::string> remarks;
};

/// Removes the hidden cases, the private scripts and, unless `practice`, the keys. The reference
/// solution is run with `options`, and its runs are recorded for the checks that need them.
ReleasedPart release_part(const spec::Assignment& assignment, const spec::Part& part, bool practice,
                          const pipeline::Options& options);

}  // namespace warpmark::authoring
