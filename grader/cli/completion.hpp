#pragma once

#include <string>
#include <vector>

namespace warpmark::cli {

struct Parameter {
  /// The name is "--device" for an option, or "assignment" for a positional parameter.
  std::string name;
  bool takes_value = true;
  std::vector<std::string> choices;
};

struct CommandShape {
  std::string name;
  std::vector<Parameter> options;
  std::vector<Parameter> positionals;
};

/// Completes the last of `words`, which omit the program's name. If none fits, shells offer files.
std::vector<std::string> completions(const std::vector<CommandShape>& commands,
                                     const std::vector<std::string>& words);

}  // namespace warpmark::cli
