#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// The counters are zero if a fault ended the launch.
struct Execution {
  std::vector<OpCounts> counts;
  std::map<int, Footprint> footprints;
  Samples samples;
  std::vector<trace::Fault> faults;
  std::string output;
  std::string error_output;
  uint64_t operations = 0;
  uint64_t longest_warp = 0;
  /// The unit is nanoseconds.
  uint64_t longest_sleep = 0;

  const trace::Fault* fatal_fault() const;
};

/// Runs a launch until it ends or has used its budget. Blocks that are observed or may communicate
/// run in one fixed, fair order; others are spread over up to `cores` threads.
Execution execute(const Grid& grid, Memory& memory, Budget budget, unsigned cores,
                  const std::vector<Observer*>& observers = {});

}  // namespace warpmark::vgpu
