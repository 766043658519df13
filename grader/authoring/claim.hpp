#pragma once

#include <string>
#include <vector>

namespace warpmark::authoring {

/// A Claim is one statement that `validate` tests. It holds if it has no problems.
struct Claim {
  std::string title;
  std::vector<std::string> problems;
  /// These notes say what could not be tested on this machine.
  std::vector<std::string> skipped;
  std::vector<std::string> remarks;
  /// A warning names a risk, and does not fail the claim.
  std::vector<std::string> warnings;
};

}  // namespace warpmark::authoring
