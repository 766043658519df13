#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// What a launch did. One that a fault has ended has its counters at zero.
struct Execution {
  /// One for each of the kernel's operations.
  std::vector<OpCounts> counts;
  /// By region index.
  std::map<int, Footprint> footprints;
  Samples samples;
  std::vector<trace::Fault> faults;
  std::string output;
  std::string error_output;
  uint64_t operations = 0;
  uint64_t longest_warp = 0;
  /// In nanoseconds.
  uint64_t longest_sleep = 0;

  const trace::Fault* fatal_fault() const;
};

/// Runs a launch to its end, or until it has used its budget. Blocks that are observed, or that may
/// depend on each other, run in one fixed, fair order; others are spread over up to `cores`
/// threads.
Execution execute(const Grid& grid, Memory& memory, Budget budget, unsigned cores,
                  const std::vector<Observer*>& observers = {});

}  // namespace warpmark::vgpu
