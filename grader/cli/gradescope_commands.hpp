#pragma once

#include "cli/commands.hpp"

namespace warpmark::cli {

struct GradescopeArguments {
  std::string out = "autograder.zip";
  std::string visibility = "visible";
  int minutes = 10;
  bool unconfined = false;
};

/// Writes the autograder's zip.
ExitStatus gradescope(const Arguments& arguments, const GradescopeArguments& own);
/// Marks ./submission into ./results/results.json, inside Gradescope's container.
ExitStatus gradescope_run(const Arguments& arguments, const GradescopeArguments& own);

}  // namespace warpmark::cli
