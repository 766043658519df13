#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace warpmark::trace {

/// A launch, repeated by the probe on fresh seeded data.
struct TimedReplay {
  /// Of one launch in a queue, for each of several batches.
  std::vector<double> seconds;
  /// The timed launches did to the data what a single one does, once each.
  bool is_right = false;
};

/// What a run on a real GPU yields beside its trace.
struct Measurement {
  std::string card;
  double wall_seconds = 0;
  /// What the card used during the run; 0 unless it offers that and the run had it alone.
  double joules = 0;
  /// Why the run, which was to have the card alone, did not.
  std::string busy;
  /// What the probe claims against the wall clock or the card's limits.
  std::string implausible;
  /// Why the virtual GPU did not add what hardware cannot show; empty if it did.
  std::string not_simulated;
  /// By index into the trace's launches.
  std::map<int, TimedReplay> replays;
  std::set<int> library_launches;
};

}  // namespace warpmark::trace
