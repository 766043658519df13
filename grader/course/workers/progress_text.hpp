#pragma once

#include "course/workers/batch.hpp"

namespace warpmark::workers {

class ProgressText {
 public:
  /// Returns "[######    ] 12/20, 3 min left", with no bar for 0 cells. `now` is in seconds.
  std::string describe(const Progress& progress, double now, size_t bar_cells);

 private:
  /// The pace is measured from here, which excludes earlier runs and time spent in a queue.
  std::optional<size_t> done_at_start_;
  double start_ = 0;
  size_t done_ = 0;
  double last_end_ = 0;
};

}  // namespace warpmark::workers
