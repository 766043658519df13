#pragma once

#include <optional>
#include <set>

#include "authoring/solutions.hpp"

namespace warpmark::authoring {

/// Makes what students get: a folder that is an assignment itself.
class Release {
 public:
  /// For practice, it keeps the keys.
  explicit Release(bool practice) : practice_(practice) {}

  /// May be called for many variants of one assignment. Throws UsageError.
  Files files_of(const spec::Assignment& assignment);

 private:
  spec::Node without_unused(const spec::Node& root, const fs::path& folder);

  bool practice_;
  /// The constants and machines that the released spec does not name.
  std::optional<std::set<std::string>> unused_;
};

}  // namespace warpmark::authoring
