#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace warpmark::engine {

/// Is told what is being worked on.
using Progress = std::function<void(const std::string&)>;

enum class Device { Virtual, Gpu };

/// The builds and runs of one submission, as text. With them it is marked again without running.
using Evidence = std::map<std::string, std::string>;

struct Options {
  /// Empty: all of them.
  std::vector<std::string> parts;
  bool quick = false;
  uint64_t seed = 0;
  /// As the user named it, for the commands in findings.
  std::string assignment_argument;
  Progress progress = [](const std::string&) {};
  Device device = Device::Virtual;
  /// If given, what it holds is not done again, and what is done is added.
  Evidence* evidence = nullptr;
  /// Is called before a case that needs so many bytes is run, and returns when it may be.
  std::function<void(uint64_t)> wait_for_memory = [](uint64_t) {};
  /// The submission is the reference solution, so its runs serve for comparisons too.
  bool is_the_reference = false;
};

}  // namespace warpmark::engine
