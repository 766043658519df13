#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::platforms {

struct Autograder {
  /// Becomes source/assignment.
  fs::path assignment;
  /// For `warpmark gradescope-run`, which is started in /autograder.
  std::vector<std::string> arguments;
  /// The assignment's time limit on Gradescope.
  int minutes = 10;
};

/// Packs the two scripts, the assignment, and the sources that this program was built from.
void write_autograder(const Autograder& autograder, const fs::path& file);

}  // namespace warpmark::platforms
