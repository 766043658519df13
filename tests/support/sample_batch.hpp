#pragma once

#include "course/workers/batch.hpp"
#include "fixtures.hpp"

namespace warpmark::test {

/// The batch has submissions "s0", "s1", ... of part 1. The odd ones have one wrong answer.
struct SampleBatch {
  explicit SampleBatch(size_t size, const spec::Assignment& assignment = gpus());

  /// Returns the statuses in task order, as in "passed failed not-run".
  std::string statuses() const;
  bool agrees_with_check() const;

  Folder folder;
  /// The batch's `finished` callback fills `outcomes`, and throws if a task finishes twice.
  workers::Batch batch;
  std::map<std::string, workers::Outcome> outcomes;
};

}  // namespace warpmark::test
