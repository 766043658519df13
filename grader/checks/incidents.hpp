#pragma once

#include <string>
#include <vector>

#include "runner/runner.hpp"

namespace warpmark::checks {

/// Something that goes wrong in a run whatever the program is meant to do.
struct Incident {
  /// "out-of-bounds", "misaligned", "invalid-free", "crashed" or "timeout"
  std::string code;
  std::string message;
  trace::SourceLine where;
  /// The kernel's fault behind it, if there is one.
  const trace::Fault* fault = nullptr;
};

/// Each once, the device's before the host's.
std::vector<Incident> incidents_of(const runner::Run& run);

/// The first CUDA call that failed, in words; empty if none did.
std::string first_failed_call(const trace::Trace& trace, trace::SourceLine* where = nullptr);
/// The end of what the program printed, on one line.
std::string last_words(const runner::Run& run);

}  // namespace warpmark::checks
