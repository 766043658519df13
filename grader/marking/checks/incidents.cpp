#include "marking/checks/incidents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "marking/checks/host_faults.hpp"
#include "marking/checks/kernel_faults.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using trace::Call;
using trace::CallKind;
using trace::Fault;

std::optional<Incident> host_incident(const evidence::Run& run) {
  const trace::Trace& trace = run.trace;
  const trace::SourceLine crash_line =
      trace.crash.signal == 0 ? trace::SourceLine{} : trace.line_of({.stack = trace.crash.stack});
  if (!trace.endless.empty()) {
    return Incident{"timeout", fmt::format("The program did not end: {}.", trace.endless),
                    trace.calls.empty() ? crash_line : trace.line_of(trace.calls.back())};
  }
  const Ending ending = run.outcome.ending;
  if (ending == Ending::Exited) return std::nullopt;
  const bool never_ended =
      ending == Ending::CpuLimit || ending == Ending::Blocked || ending == Ending::OutputLimit;
  std::string message = fmt::format("The program {}.", run.ending);
  if (trace.crash.on_device_memory) message += " Host code used a device pointer.";
  if (ending == Ending::Signalled && run.outcome.status == SIGABRT &&
      !last_output_line(run).empty())
    message += fmt::format(" It printed: {}", last_output_line(run));
  return Incident{never_ended ? "timeout" : "crashed", message, crash_line};
}

}  // namespace

std::vector<Incident> incidents_of(const evidence::Run& run) {
  const trace::Trace& trace = run.trace;
  std::vector<Incident> incidents;
  std::vector<uint64_t> counts;
  const auto add = [&](Incident incident) {
    const auto known = std::ranges::find_if(incidents, [&](const Incident& other) {
      // A line that races with itself and with others needs one fix, so it is reported once.
      const bool same_places = other.where == incident.where ||
                               (incident.other.line > 0 && other.where == incident.other &&
                                other.other == incident.where);
      return other.code == incident.code && (same_places || other.code == "timeout");
    });
    const uint64_t count = incident.fault ? incident.fault->count : 1;
    if (known != incidents.end()) {
      counts[known - incidents.begin()] += incident.code == "timeout" ? 0 : count;
    } else {
      incidents.push_back(std::move(incident));
      counts.push_back(count);
    }
  };
  bool device_ended_it = false;
  for (const trace::Launch& launch : trace.launches) {
    for (const Fault& fault : launch.faults) {
      device_ended_it |= fault.kind == Fault::Deadlock;
      if (fault.kind == Fault::LockStep) continue;
      add(incident_of(launch, fault));
    }
  }
  for (Incident& race : host_faults_of(trace, trace::HostFault::Race, "data-race"))
    add(std::move(race));
  for (Incident& overrun : host_faults_of(trace, trace::HostFault::Overrun, "out-of-bounds"))
    add(std::move(overrun));
  for (const Call& call : trace.calls) {
    if (is_incident(call))
      add({call.kind == CallKind::Free ? "invalid-free" : "out-of-bounds",
           describe_failure(trace, call), trace.line_of(call)});
  }
  if (const auto incident = host_incident(run); incident && !device_ended_it) add(*incident);
  for (size_t i = 0; i < incidents.size(); ++i) {
    constexpr uint64_t kMost = trace::Fault::kMostCounted;
    if (counts[i] > 1)
      incidents[i].message +=
          fmt::format(" That happened {}{} times.", counts[i] > kMost ? "more than " : "",
                      std::min(counts[i], kMost));
  }
  return incidents;
}

Observation observation_of(const Trial& trial, const Incident& incident) {
  Observation observation{&trial, incident.code, incident.message, incident.where};
  observation.other = incident.other;
  observation.hint = incident.hint;
  if (!incident.follows_from.empty()) observation.follows_from = {incident.follows_from};
  return observation;
}

std::string last_output_line(const evidence::Run& run) {
  const std::vector<std::string> lines =
      split(trim(trim(run.outcome.errors).empty() ? run.outcome.output : run.outcome.errors), '\n');
  return printable(trim(lines.back()), 200);
}

bool timed_out(const evidence::Run& run) {
  return std::ranges::count(incidents_of(run), "timeout", &Incident::code) > 0;
}

}  // namespace warpmark::checks
