#pragma once

#include <deque>

#include "marking/checks/check.hpp"
#include "on_card.hpp"

namespace warpmark::test {

/// Rebuilds the trials of part 4 from runs that were recorded on a real GPU.
class RecordedTrials {
 public:
  RecordedTrials(const fs::path& file, const spec::Assignment& assignment);

  result::Part marks() const;
  bool want_another_round() const;

  std::vector<checks::Trial> trials;
  std::vector<evidence::Run*> timed_runs;

 private:
  const spec::Part& part_;
  std::vector<checks::ProgramCheck> checks_;
  std::deque<std::vector<evidence::Run>> runs_;
};

}  // namespace warpmark::test
