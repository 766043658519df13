#pragma once

#include <map>
#include <string>

#include "authoring/solutions.hpp"

namespace warpmark::authoring {

struct ReleasedPart {
  spec::Node node;
  /// Its harness, by path from the release's folder.
  Files files;
  bool needs_reference = false;
};

/// The part without its hidden cases; and unless it is for practice, without keys and the checks
/// that need the reference solution.
ReleasedPart release_part(const spec::Assignment& assignment, const spec::Part& part,
                          bool practice);

}  // namespace warpmark::authoring
