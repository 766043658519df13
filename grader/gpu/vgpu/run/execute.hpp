#pragma once

#include <functional>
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
  Hotspots hotspots;
  std::vector<trace::Fault> faults;
  std::string output;
  std::string error_output;
  uint64_t operations = 0;
  uint64_t longest_warp = 0;
  /// The unit is nanoseconds.
  uint64_t longest_sleep = 0;
  std::vector<Child> children;
  bool has_event_waits = false;
  /// A trial ended early, and memory is in no defined state.
  bool gave_up = false;

  const trace::Fault* fatal_fault() const;
};

/// A crew is the host threads that may run a launch. A short launch uses only the first.
struct Crew {
  unsigned cores = 1;
  /// Several workers run on trial: they give up at any fault, and apply atomics in the blocks'
  /// order.
  bool is_on_trial = false;
  /// Each worker calls the first with its number before it starts, and the second when it is done.
  std::function<std::vector<Observer*>(unsigned)> begin = [](unsigned) {
    return std::vector<Observer*>();
  };
  std::function<void(unsigned)> end = [](unsigned) {};
};

/// Runs a launch until it ends or has used its budget. One core takes the blocks in a fixed, fair
/// order; several need blocks that neither communicate nor form clusters.
Execution execute(const Grid& grid, Memory& memory, Budget budget, const Crew& crew);

}  // namespace warpmark::vgpu
