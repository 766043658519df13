#pragma once

#include "course/workers/batch.hpp"

namespace warpmark::workers {

/// Puts a batch's progress into words, with the time left at the pace so far.
class ProgressText {
 public:
  /// "[######    ] 12/20, 3 min left", without the bar if `bar_cells` is 0. `now` is in seconds.
  std::string describe(const Progress& progress, double now, size_t bar_cells);

 private:
  /// The pace is counted from here: not from before a restart, nor from a wait in a queue.
  std::optional<size_t> done_at_start_;
  double start_ = 0;
  size_t done_ = 0;
  double last_end_ = 0;
};

}  // namespace warpmark::workers
