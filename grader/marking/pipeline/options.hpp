#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "execution/cache/context.hpp"

namespace warpmark::pipeline {

/// What becomes of a check that times a program on more cores than this machine has.
enum class Scaling {
  /// It is left out with a note, as suits a student's own check.
  WherePossible,
  /// It is `not-run`, since a mark must not depend on the machine.
  Required,
  /// It is left out on every machine.
  LeftOut
};

struct Options {
  /// Empty: all of them.
  std::vector<std::string> parts;
  bool quick = false;
  uint64_t seed = 0;
  /// As the user named it, for the commands in findings.
  std::string assignment_argument;
  StepListener progress = [](const std::string&) {};
  plan::Device device = plan::Device::Virtual;
  /// If given, what it holds is not done again, and what is done is added.
  cache::Evidence* evidence = nullptr;
  /// Is called before a case that needs so many bytes is run, and returns when it may be.
  std::function<void(uint64_t)> wait_for_memory = [](uint64_t) {};
  /// The submission is the reference solution, so its runs serve for comparisons too.
  bool is_the_reference = false;
  Scaling scaling = Scaling::WherePossible;

  cache::Context cache_context() const { return {device, evidence, progress}; }
};

}  // namespace warpmark::pipeline
