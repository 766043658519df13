#pragma once

#include <map>
#include <string>
#include <vector>

#include "marking/spec/program.hpp"

namespace warpmark::benchmark {

/// A workload multiplies each element of one array by a factor, once per repetition.
struct Workload {
  /// These four hold the names of the program's arguments, not their values.
  std::string elements;
  std::string repetitions;
  std::string blocks;
  std::string threads;
  uint64_t element_bytes = 0;
  double factor = 0;
  /// One launch reads and writes each element this many times in total.
  double accesses = 0;
  /// The map gives the words that may label a printed figure, by meaning, such as "upload".
  std::map<std::string, std::vector<std::string>> words;
};

Workload load_workload(const spec::Program& program, const spec::Bindings& bindings);

}  // namespace warpmark::benchmark
