#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::platforms {

struct Autograder {
  fs::path assignment;
  /// The arguments go to `warpmark gradescope-run`, which starts in /autograder.
  std::vector<std::string> arguments;
  /// This must match the assignment's time limit on Gradescope.
  int minutes = 10;
};

void write_autograder(const Autograder& autograder, const fs::path& file);

}  // namespace warpmark::platforms
