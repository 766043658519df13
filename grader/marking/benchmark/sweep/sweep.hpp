#pragma once

#include "marking/pipeline/options.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"
#include "submission/submission.hpp"

namespace warpmark::benchmark {

struct SweptTable {
  std::string file;
  fs::path record;
  std::string csv;
  result::Chart chart;
};

struct Sweep {
  std::vector<SweptTable> tables;
  /// What was reused or extrapolated, and why.
  std::vector<std::string> remarks;
  /// Why the program gave no data.
  std::vector<result::Finding> findings;
};

/// Beside a table's file: the card, the jobs and the sources behind measured data.
fs::path record_of(const spec::Table& table);

/// Runs the student's program over the ranges of the assignment's tables. On a real GPU it goes on
/// from what an earlier sweep of the same sources measured, unless `afresh`. Throws CannotRun.
Sweep sweep(const spec::Assignment& assignment, const submission::Submission& submission,
            const pipeline::Options& options, bool afresh = false);

}  // namespace warpmark::benchmark
