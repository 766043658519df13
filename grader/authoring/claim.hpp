#pragma once

#include <string>
#include <vector>

namespace warpmark::authoring {

/// One thing that `validate` has to show.
struct Claim {
  std::string title;
  /// Why it is false.
  std::vector<std::string> problems;
  /// What this machine could not try.
  std::vector<std::string> skipped;
};

}  // namespace warpmark::authoring
