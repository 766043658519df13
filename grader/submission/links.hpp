#pragma once

#include <map>

#include "support/files.hpp"

namespace warpmark::submission {

/// Maps each link's path within a submission to its target as stored.
using Links = std::map<fs::path, fs::path>;

struct Destination {
  enum Kind { Within, Outside, Loop };
  Kind kind = Within;
  /// The path is relative to the submission and free of links, but need not exist.
  fs::path path;
};

/// Returns the final target relative to the link's folder, even if it is stored as absolute.
fs::path link_target(const fs::path& link);
/// Resolves `path` through `links` alone, without touching the disk.
Destination destination_of(const fs::path& path, const Links& links);

}  // namespace warpmark::submission
