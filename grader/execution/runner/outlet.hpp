#pragma once

#include <thread>

#include "execution/runner/runner.hpp"

namespace warpmark::runner {

inline constexpr size_t kMostReports = 4096;

/// Receives what <warpmark/outlet.hpp> sends while the program runs. The pipe has a name, since
/// launchers such as mpirun hand no descriptors on.
class Outlet {
 public:
  Outlet();

  void offer_to(sandbox::Job& job) const;
  /// Gives the reports to the run, which has ended. Returns how many more bytes it may keep.
  size_t close(evidence::Run& run);

 private:
  void receive(int pipe);

  ScratchDirectory folder_;
  std::map<std::string, std::string> reports_;
  size_t room_ = evidence::kMostReportBytes;
  bool lacks_reports_ = false;
  std::jthread receiver_;
  /// Keeps the pipe from ending between two writers. It is closed before the thread is joined.
  Descriptor held_open_;
};

}  // namespace warpmark::runner
