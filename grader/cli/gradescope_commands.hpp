#pragma once

#include <optional>

#include "cli/commands.hpp"

namespace warpmark::cli {

struct GradescopeArguments {
  std::string out = "autograder.zip";
  std::string visibility = "after_published";
  int minutes = 10;
  bool unconfined = false;
  bool no_scaling = false;
  std::optional<uint64_t> seed;
  std::string roster;
  /// The container reads the seed from a file, as other processes can see a command line.
  std::string seed_file;
};

ExitStatus gradescope(const Arguments& arguments, const GradescopeArguments& own);
/// Marks ./submission into ./results/results.json, inside Gradescope's container.
ExitStatus gradescope_run(const Arguments& arguments, const GradescopeArguments& own);

}  // namespace warpmark::cli
