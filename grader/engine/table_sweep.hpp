#pragma once

#include "engine/points.hpp"
#include "engine/sweep.hpp"

namespace warpmark::engine {

/// What the sweep of one table works with. Remarks and findings go into `sweep`.
struct TableWork {
  const spec::Table& table;
  PointReader& reader;
  const runner::Runner& runner;
  const Options& options;
  Sweep& sweep;
};

/// These two give no points if the program gave no data.
std::vector<Point> simulate_points(const TableWork& work);
/// Keeps its record in the submission's folder, and goes on from what that holds.
std::vector<Point> measure_points(const TableWork& work, const intake::Submission& submission,
                                  bool afresh);

}  // namespace warpmark::engine
