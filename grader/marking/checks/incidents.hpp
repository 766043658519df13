#pragma once

#include <string>
#include <vector>

#include "marking/checks/trial.hpp"

namespace warpmark::checks {

/// An Incident is an error in a run, whatever the program is meant to compute.
struct Incident {
  std::string code;
  std::string message;
  trace::SourceLine where;
  /// The fault is null unless a kernel caused the incident.
  const trace::Fault* fault = nullptr;
  /// This is the code of another incident that may have caused this one, or empty.
  std::string follows_from;
  /// This line has the other access of a race, or the place where a barrier's other threads went.
  trace::SourceLine other;
  std::string hint;
};

const std::vector<std::string>& incident_codes();

/// Returns the incidents without duplicates, the device's before the host's.
std::vector<Incident> incidents_of(const evidence::Run& run);
Observation observation_of(const Trial& trial, const Incident& incident);
bool timed_out(const evidence::Run& run);

/// Describes the first CUDA call that failed, or returns "" if none did.
std::string first_failed_call(const trace::Trace& trace, trace::SourceLine* where = nullptr);
std::string last_output_line(const evidence::Run& run);

}  // namespace warpmark::checks
