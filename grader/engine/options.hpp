#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace warpmark::engine {

/// Is told what is being worked on.
using Progress = std::function<void(const std::string&)>;

struct Options {
  /// Empty: all of them.
  std::vector<std::string> parts;
  bool quick = false;
  uint64_t seed = 0;
  /// As the user named it, for the commands in findings.
  std::string assignment_argument;
  Progress progress = [](const std::string&) {};
  /// Is called before a case that needs so many bytes is run, and returns when it may be.
  std::function<void(uint64_t)> wait_for_memory = [](uint64_t) {};
};

}  // namespace warpmark::engine
