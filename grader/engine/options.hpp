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

/// What becomes of a check that times a program on more cores than this machine has.
enum class Scaling {
  /// It is left out with a note, as suits a student's own check.
  WherePossible,
  /// It is `not-run`, since a mark must not depend on the machine.
  Required,
  /// It is left out on every machine.
  LeftOut
};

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
  Scaling scaling = Scaling::WherePossible;
};

}  // namespace warpmark::engine
