#pragma once

#include "execution/runner/outlet.hpp"
#include "execution/runner/runner.hpp"

namespace warpmark::runner {

/// What checks will read: the files that tools leave in $WARPMARK_REPORTS, and what a harness or a
/// tracer sends to $WARPMARK_OUTLET.
class ReportFolder {
 public:
  static constexpr const char* kInside = "/warpmark/reports";

  void offer_to(sandbox::Job& job) const;
  /// Also adds the crash and the addresses that they list to the run's trace. Throws CannotRun
  /// if the disk is full, since what the program wrote may then be lost.
  void collect(evidence::Run& run) const;

 private:
  ScratchDirectory folder_;
  mutable Outlet outlet_;
};

}  // namespace warpmark::runner
