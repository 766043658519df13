#pragma once

#include "marking/benchmark/sweep/points.hpp"
#include "marking/benchmark/sweep/sweep.hpp"

namespace warpmark::benchmark {

struct TableWork {
  const spec::Table& table;
  PointReader& reader;
  const runner::Runner& runner;
  const pipeline::Options& options;
  Sweep& sweep;
};

/// Both functions return no points if the program gave no data, and add a finding to `sweep`.
std::vector<Point> simulate_points(const TableWork& work);
std::vector<Point> measure_points(const TableWork& work, const submission::Submission& submission,
                                  bool afresh);

}  // namespace warpmark::benchmark
