#pragma once

#include <map>

#include "support/files.hpp"

namespace warpmark::submission {

/// The links of one submission by their relative paths, each with its target as it is stored.
using Links = std::map<fs::path, fs::path>;

struct Destination {
  enum Kind { Within, Outside, Loop };
  Kind kind = Within;
  /// Relative to the submission, and free of links. Nothing need be there.
  fs::path path;
};

/// Where a link on disk ends, as seen from its folder, even if it is stored as an absolute path.
fs::path link_target(const fs::path& link);
/// Where a path leads through the links. It asks nothing of the disk.
Destination destination_of(const fs::path& path, const Links& links);

}  // namespace warpmark::submission
