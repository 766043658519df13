#pragma once

#include <map>
#include <string>

#include "authoring/solutions.hpp"

namespace warpmark::authoring {

struct ReleasedPart {
  spec::Node node;
  /// The files are the part's harness, by path within the release.
  Files files;
  bool needs_reference = false;
};

/// Removes the hidden cases and, unless `practice`, the keys and checks that need the reference.
ReleasedPart release_part(const spec::Assignment& assignment, const spec::Part& part,
                          bool practice);

}  // namespace warpmark::authoring
