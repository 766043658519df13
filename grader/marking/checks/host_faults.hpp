#pragma once

#include "marking/checks/incidents.hpp"

namespace warpmark::checks {

/// Returns one incident per source line. If only a fault's second place has a line, that is used.
std::vector<Incident> host_faults_of(const trace::Trace& trace, trace::HostFault::Kind kind,
                                     const char* code);

/// Returns what `warpmark run` reports but marking does not charge for: a launch of no blocks can
/// be harmless, and a late upload is the fault of whoever wrote the copy.
std::vector<Incident> findings_without_price(const trace::Trace& trace);

bool has_failed_by_itself(const trace::Call& call);
/// A failed call is an incident if it overran an allocation or freed an invalid pointer.
bool is_incident(const trace::Call& call);
std::string describe_failure(const trace::Trace& trace, const trace::Call& call);

}  // namespace warpmark::checks
