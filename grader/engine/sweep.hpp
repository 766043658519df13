#pragma once

#include "engine/options.hpp"
#include "intake/submission.hpp"
#include "result/result.hpp"
#include "spec/assignment.hpp"

namespace warpmark::engine {

struct SweptTable {
  std::string file;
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

/// Runs the student's program over the ranges of the assignment's tables. Throws CannotRun.
Sweep sweep(const spec::Assignment& assignment, const intake::Submission& submission,
            const Options& options);

}  // namespace warpmark::engine
