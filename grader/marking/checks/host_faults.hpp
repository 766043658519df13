#pragma once

#include "marking/checks/incidents.hpp"

namespace warpmark::checks {

/// The trace's host faults of one kind, under the code. Each stands at a line of the submission's
/// if one of its two places is.
std::vector<Incident> host_faults_of(const trace::Trace& trace, trace::HostFault::Kind kind,
                                     const char* code);

/// Findings of `run` that marking leaves to the results: a launch of no blocks can be harmless,
/// and a late upload is the fault of whoever wrote the copy.
std::vector<Incident> findings_without_price(const trace::Trace& trace);

bool has_failed_by_itself(const trace::Call& call);
/// A call that was refused for its range or its pointer, which makes it an incident.
bool is_incident(const trace::Call& call);
std::string describe_failure(const trace::Trace& trace, const trace::Call& call);

}  // namespace warpmark::checks
