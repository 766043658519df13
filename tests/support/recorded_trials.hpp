#pragma once

#include <deque>

#include "marking/checks/check.hpp"
#include "on_card.hpp"

namespace warpmark::test {

/// The trials of part 4, from runs that a real GPU once made.
class RecordedTrials {
 public:
  RecordedTrials(const fs::path& file, const spec::Assignment& assignment);

  result::Part marks() const;
  bool want_another_round() const;

  std::vector<checks::Trial> trials;
  /// Of each timed round, the submission's.
  std::vector<evidence::Run*> timed_runs;

 private:
  const spec::Part& part_;
  std::vector<checks::ProgramCheck> checks_;
  std::deque<std::vector<evidence::Run>> runs_;
};

}  // namespace warpmark::test
