#pragma once

#include <string>
#include <vector>

namespace warpmark::cli {

struct Parameter {
  /// "--device", or "assignment" for one that is given by its position.
  std::string name;
  bool takes_value = true;
  std::vector<std::string> choices;
};

struct CommandShape {
  std::string name;
  std::vector<Parameter> options;
  std::vector<Parameter> positionals;
};

/// What the last of `words`, which follow the program's name, can become. With nothing to offer,
/// the shells' scripts offer files.
std::vector<std::string> completions(const std::vector<CommandShape>& commands,
                                     const std::vector<std::string>& words);

}  // namespace warpmark::cli
