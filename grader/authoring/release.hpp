#pragma once

#include <optional>
#include <set>

#include "authoring/solutions.hpp"

namespace warpmark::authoring {

/// Makes the folder that students get, which is itself a loadable assignment.
class Release {
 public:
  /// A practice release keeps the keys.
  explicit Release(bool practice) : practice_(practice) {}

  /// One Release may serve many variants of one assignment. Throws UsageError.
  Files files_of(const spec::Assignment& assignment);

 private:
  spec::Node without_unused(const spec::Node& root, const fs::path& folder);

  bool practice_;
  std::optional<std::set<std::string>> unused_;
};

}  // namespace warpmark::authoring
