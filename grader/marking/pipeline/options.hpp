#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "execution/cache/context.hpp"
#include "marking/spec/program.hpp"

namespace warpmark::evidence {
struct Run;
}

namespace warpmark::pipeline {

/// Scaling says how to treat a check that times a program on more cores than this machine has.
enum class Scaling {
  /// The check is skipped with a note, which suits a student's own run.
  WherePossible,
  /// The check becomes `not-run`, since a mark must not depend on the machine.
  Required,
  /// The check is skipped on every machine.
  LeftOut
};

struct Options {
  /// An empty list selects all parts.
  std::vector<std::string> parts;
  bool quick = false;
  uint64_t seed = 0;
  /// The commands in findings name the assignment as the user typed it.
  std::string assignment_argument;
  StepListener progress = [](const std::string&) {};
  plan::Device device = plan::Device::Virtual;
  /// This optional cache of builds and runs is both read and extended.
  cache::Evidence* evidence = nullptr;
  /// The callback blocks until a case that needs this many bytes may run.
  std::function<void(uint64_t)> wait_for_memory = [](uint64_t) {};
  /// When the reference solution itself is marked, its runs also serve for comparisons.
  bool is_the_reference = false;
  Scaling scaling = Scaling::WherePossible;
  /// A run with larger outputs is not cached, since a gradebook keeps the cache.
  uint64_t most_cached_bytes = kMiB;
  /// These two go into each runner::Request.
  bool shows_inputs = false;
  bool watches_files = false;
  /// `validate` changes the outputs of the submission's runs here, before they are judged.
  std::function<void(const spec::Case&, evidence::Run&)> tamper;
};

}  // namespace warpmark::pipeline
