#pragma once

#include "marking/benchmark/sweep/points.hpp"
#include "marking/benchmark/sweep/sweep.hpp"

namespace warpmark::benchmark {

/// What the sweep of one table works with. Remarks and findings go into `sweep`.
struct TableWork {
  const spec::Table& table;
  PointReader& reader;
  const runner::Runner& runner;
  const pipeline::Options& options;
  Sweep& sweep;
};

/// These two give no points if the program gave no data.
std::vector<Point> simulate_points(const TableWork& work);
/// Keeps its record in the submission's folder, and goes on from what that holds.
std::vector<Point> measure_points(const TableWork& work, const submission::Submission& submission,
                                  bool afresh);

}  // namespace warpmark::benchmark
