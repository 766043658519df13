#pragma once

#include "course/workers/batch.hpp"
#include "fixtures.hpp"

namespace warpmark::test {

/// Submissions "s0", "s1", ... of part 1, in which the odd ones have one wrong answer.
struct SampleBatch {
  explicit SampleBatch(size_t size, const spec::Assignment& assignment = gpus());

  /// The statuses in the order of the tasks, as in "passed failed not-run".
  std::string statuses() const;
  /// Whether each result is what marking in this process gives.
  bool agrees_with_check() const;

  Folder folder;
  /// Its `finished` fills `outcomes`, and throws if a task comes twice.
  workers::Batch batch;
  std::map<std::string, workers::Outcome> outcomes;
};

}  // namespace warpmark::test
