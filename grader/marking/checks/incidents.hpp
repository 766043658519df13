#pragma once

#include <string>
#include <vector>

#include "execution/evidence/run.hpp"

namespace warpmark::checks {

/// Something that goes wrong in a run whatever the program is meant to do.
struct Incident {
  /// One of incident_codes().
  std::string code;
  std::string message;
  trace::SourceLine where;
  /// The kernel's fault behind it, if there is one.
  const trace::Fault* fault = nullptr;
  /// The code of another incident that may be its cause.
  std::string follows_from;
  /// The other access of a race, or where the other threads of a barrier went.
  trace::SourceLine other;
  /// How it is mended; empty if nothing general can be said.
  std::string hint;
};

const std::vector<std::string>& incident_codes();

/// Each once, the device's before the host's.
std::vector<Incident> incidents_of(const evidence::Run& run);

/// The first CUDA call that failed, in words; empty if none did.
std::string first_failed_call(const trace::Trace& trace, trace::SourceLine* where = nullptr);
/// The end of what the program printed, on one line.
std::string last_words(const evidence::Run& run);

}  // namespace warpmark::checks
