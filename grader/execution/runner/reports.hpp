#pragma once

#include "execution/runner/outlet.hpp"
#include "execution/runner/runner.hpp"

namespace warpmark::runner {

/// Collects a run's reports from the folder $WARPMARK_REPORTS and the pipe $WARPMARK_OUTLET.
class ReportFolder {
 public:
  static constexpr const char* kInside = "/warpmark/reports";

  explicit ReportFolder(size_t most_bytes) : outlet_(most_bytes) {}

  void offer_to(sandbox::Job& job) const;
  /// Also adds reported crashes, sections and addresses to the trace. Throws CannotRun if the disk
  /// is full.
  void collect(evidence::Run& run) const;

 private:
  ScratchDirectory folder_;
  mutable Outlet outlet_;
};

}  // namespace warpmark::runner
