#pragma once

#include "runner/runner.hpp"

namespace warpmark::runner {

/// The folder $WARPMARK_REPORTS, in which a harness or a tool leaves what checks will read.
class ReportFolder {
 public:
  static constexpr const char* kInside = "/warpmark/reports";

  void offer_to(sandbox::Job& job) const;
  /// Also adds the crash and the addresses that they list to the run's trace. Throws CannotRun
  /// if the disk is full, since what the program wrote may then be lost.
  void collect(Run& run) const;

 private:
  ScratchDirectory folder_;
};

}  // namespace warpmark::runner
