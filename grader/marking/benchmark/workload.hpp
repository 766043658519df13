#pragma once

#include <map>
#include <string>
#include <vector>

#include "marking/spec/program.hpp"

namespace warpmark::benchmark {

/// The program multiplies each element of one array by a factor, once a repetition.
struct Workload {
  /// The names of the arguments that give these.
  std::string elements;
  std::string repetitions;
  std::string blocks;
  std::string threads;
  uint64_t element_bytes = 0;
  double factor = 0;
  /// Reads and writes of an element in one launch.
  double accesses = 0;
  /// The words that label printed figures, by what they stand for.
  std::map<std::string, std::vector<std::string>> words;
};

/// Reads the program's keys `workload` and `words`. Throws UsageError.
Workload load_workload(const spec::Program& program, const spec::Bindings& bindings);

}  // namespace warpmark::benchmark
