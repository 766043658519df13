#pragma once

#include <optional>

#include "cli/commands.hpp"

namespace warpmark::cli {

struct AuthoringArguments {
  std::string like = "kernel";
  std::string out;
  bool practice = false;
  std::string roster;
  std::optional<unsigned> variants;
  /// Zero means one job per core.
  unsigned jobs = 0;
  bool strict = false;
};

ExitStatus new_assignment(const Arguments& arguments, const AuthoringArguments& own);
ExitStatus schema(const Arguments& arguments);
ExitStatus validate(const Arguments& arguments, const AuthoringArguments& own);
ExitStatus release(const Arguments& arguments, const AuthoringArguments& own);

}  // namespace warpmark::cli
