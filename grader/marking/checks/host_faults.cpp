#include "marking/checks/host_faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using trace::Call;
using trace::CallKind;
using trace::HostFault;
using trace::Refusal;

bool is_failure(const HostFault& fault) {
  return fault.kind == HostFault::FailedCall || fault.kind == HostFault::RefusedLaunch ||
         fault.kind == HostFault::Overrun;
}

/// This fallback serves runs on a real GPU, which gives less detail than the virtual one.
std::string describe_from_error(const trace::Trace& trace, const Call& call) {
  if (call.kind == CallKind::Allocate)
    return fmt::format("An allocation of {} bytes failed.", call.bytes);
  if (call.kind == CallKind::Free)
    return "This pointer cannot be freed here: it was freed before, is not the start of an "
           "allocation, or needs the other of cudaFree and cudaFreeHost.";
  if (call.refusal == Refusal::Overrun)
    return fmt::format("A {} of {} bytes was refused, as it reaches past its allocation.",
                       call.kind == CallKind::Fill ? "memset" : "copy", call.bytes);
  if (call.refusal == Refusal::WrongDirection)
    return "A copy was refused, as its direction does not fit its pointers.";
  if (call.kind == CallKind::Launch && call.launch >= 0) {
    const trace::Launch& launch = trace.launches[call.launch];
    return fmt::format("The launch of {} with {} of {} was refused.", launch.kernel,
                       counted(trace::volume(launch.grid), "block"),
                       counted(trace::volume(launch.block), "thread"));
  }
  return fmt::format("A CUDA call failed with error {}.", call.error);
}

}  // namespace

std::vector<Incident> host_faults_of(const trace::Trace& trace, HostFault::Kind kind,
                                     const char* code) {
  std::vector<Incident> incidents;
  for (const HostFault& fault : trace.host_faults) {
    if (fault.kind != kind) continue;
    Incident incident{.code = code,
                      .message = fault.message,
                      .where = trace.line_of({.stack = fault.stack}),
                      .hint = fault.hint};
    if (fault.other_stack >= 0) incident.other = trace.line_of({.stack = fault.other_stack});
    // A helper such as now() reads the clock for all timers, so its caller is named.
    if (kind == HostFault::EarlyClock)
      incident.where = trace.line_apart_from({.stack = fault.stack}, {.stack = fault.other_stack});
    if (incident.where.line == 0) std::swap(incident.where, incident.other);
    const auto is_same = [&](const Incident& known) { return known.where == incident.where; };
    if (std::ranges::none_of(incidents, is_same)) incidents.push_back(std::move(incident));
  }
  return incidents;
}

std::vector<Incident> findings_without_price(const trace::Trace& trace) {
  std::vector<Incident> findings =
      host_faults_of(trace, HostFault::RefusedLaunch, "launch-refused");
  for (Incident& race : host_faults_of(trace, HostFault::LateUpload, "data-race")) {
    if (race.other.line > 0) findings.push_back(std::move(race));
  }
  return findings;
}

bool has_failed_by_itself(const Call& call) {
  return call.error != 0 && call.refusal != Refusal::EarlierFault;
}

bool is_incident(const Call& call) {
  return has_failed_by_itself(call) &&
         (call.refusal == Refusal::Overrun || call.kind == CallKind::Free);
}

std::string describe_failure(const trace::Trace& trace, const Call& call) {
  if (call.refusal == Refusal::NotReady)
    return "cudaEventElapsedTime failed with cudaErrorNotReady: its events had not happened yet, "
           "and cudaEventSynchronize waits for that.";
  const auto told = std::ranges::find_if(trace.host_faults, [&](const HostFault& fault) {
    return is_failure(fault) &&
           trace.stacks.at(fault.stack).addresses == trace.stacks.at(call.stack).addresses;
  });
  return told == trace.host_faults.end() ? describe_from_error(trace, call) : told->message;
}

std::string first_failed_call(const trace::Trace& trace, trace::SourceLine* where) {
  const auto failed = std::ranges::find_if(trace.calls, has_failed_by_itself);
  const auto told = std::ranges::find_if(trace.host_faults, is_failure);
  // The preloaded CUDA library refuses some calls itself, and those are not in `trace.calls`.
  if (told != trace.host_faults.end() &&
      told->calls_before <= static_cast<uint64_t>(failed - trace.calls.begin())) {
    if (where) *where = trace.line_of({.stack = told->stack});
    return told->message;
  }
  if (failed == trace.calls.end()) return "";
  if (where) *where = trace.line_of(*failed);
  return describe_failure(trace, *failed);
}

}  // namespace warpmark::checks
