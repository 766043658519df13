#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace warpmark::trace {

struct TimedReplay {
  /// Each entry is the mean time per launch in one batch.
  std::vector<double> seconds;
  /// This is true if every timed launch changed the data as a single launch does.
  bool is_right = false;
};

struct Measurement {
  std::string card;
  double wall_seconds = 0;
  /// The energy is 0 unless the card reports it and the run had exclusive use.
  double joules = 0;
  /// This says why an exclusive run had to share the card, or is empty.
  std::string busy;
  /// This describes a figure that exceeds the wall clock or the card's peaks, or is empty.
  std::string implausible;
  /// This says why the virtual GPU could not add what hardware does not show, or is empty.
  std::string not_simulated;
  /// The keys index Trace::launches.
  std::map<int, TimedReplay> replays;
  std::set<int> library_launches;
};

}  // namespace warpmark::trace
