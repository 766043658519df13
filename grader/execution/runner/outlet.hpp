#pragma once

#include <thread>

#include "execution/runner/runner.hpp"

namespace warpmark::runner {

inline constexpr size_t kMostReports = 4096;

/// Receives what <warpmark/outlet.hpp> sends. The pipe is named, as mpirun passes no descriptors.
class Outlet {
 public:
  explicit Outlet(size_t most_bytes);

  void offer_to(sandbox::Job& job) const;
  /// Moves the reports into the finished run. Returns how many more bytes of reports it may keep.
  size_t close(evidence::Run& run);

 private:
  void receive(int pipe);

  ScratchDirectory folder_;
  std::map<std::string, std::string> reports_;
  size_t room_;
  bool lacks_reports_ = false;
  std::jthread receiver_;
  /// This write end prevents EOF between two writers. It must close before the thread is joined.
  Descriptor held_open_;
};

}  // namespace warpmark::runner
