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
  /// Remarks say what was reused or extrapolated, and findings say why the program gave no data.
  std::vector<std::string> remarks;
  std::vector<result::Finding> findings;
};

fs::path record_of(const spec::Table& table);

/// Runs the student's program over the ranges of the assignment's tables. On a real GPU it resumes
/// an earlier sweep of the same sources, unless `afresh` is set. Throws CannotRun.
Sweep sweep(const spec::Assignment& assignment, const submission::Submission& submission,
            const pipeline::Options& options, bool afresh = false);

}  // namespace warpmark::benchmark
