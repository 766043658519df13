#include "checks/incidents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using sandbox::Ending;
using trace::Call;
using trace::CallKind;
using trace::Fault;

Incident incident_for(const trace::Launch& launch, const Fault& fault) {
  const char* code = "crashed";
  if (fault.kind == Fault::OutOfBounds || fault.kind == Fault::WildAddress) code = "out-of-bounds";
  if (fault.kind == Fault::Misaligned) code = "misaligned";
  if (fault.kind == Fault::Deadlock || fault.kind == Fault::OverBudget) code = "timeout";
  std::string message = fmt::format("In kernel {}, {}.", launch.kernel, fault.detail);
  if (fault.count > 1)
    message += fmt::format(" That happened {} times in this launch.", fault.count);
  return {code, message, fault.where, &fault};
}

std::string describe_overrun(const trace::Trace& trace, const Call& call) {
  const char* what = call.kind == CallKind::Fill ? "memset" : "copy";
  for (const uint64_t address : {call.target, call.source}) {
    const int index = trace.allocation_at(address);
    if (index < 0) continue;
    const trace::Allocation& allocation = trace.allocations[index];
    const uint64_t room = allocation.address + allocation.bytes - address;
    if (call.bytes > room)
      return fmt::format("A {} of {} bytes was refused: its allocation has {} from there on.", what,
                         call.bytes, room);
  }
  return fmt::format(
      "A {} was refused: it starts outside its allocation, or in one that was freed.", what);
}

std::optional<Incident> host_incident(const runner::Run& run) {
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
  if (ending == Ending::Signalled && run.outcome.status == SIGABRT && !last_words(run).empty())
    message += fmt::format(" It printed: {}", last_words(run));
  return Incident{never_ended ? "timeout" : "crashed", message, crash_line};
}

}  // namespace

std::vector<Incident> incidents_of(const runner::Run& run) {
  const trace::Trace& trace = run.trace;
  std::vector<Incident> incidents;
  const auto add = [&](Incident incident) {
    const auto is_same = [&](const Incident& other) {
      return other.code == incident.code &&
             (other.where == incident.where || other.code == "timeout");
    };
    if (!std::ranges::any_of(incidents, is_same)) incidents.push_back(std::move(incident));
  };
  for (const trace::Launch& launch : trace.launches) {
    for (const Fault& fault : launch.faults) add(incident_for(launch, fault));
  }
  for (const Call& call : trace.calls) {
    if (call.refusal == trace::Refusal::Overrun)
      add({"out-of-bounds", describe_overrun(trace, call), trace.line_of(call)});
    if (call.kind == CallKind::Free && call.error != 0 && call.refusal == trace::Refusal::None) {
      add({"invalid-free",
           "This pointer cannot be freed here: it was freed before, is not the start of an "
           "allocation, or needs the other of cudaFree and cudaFreeHost.",
           trace.line_of(call)});
    }
  }
  if (const auto incident = host_incident(run)) add(*incident);
  return incidents;
}

std::string first_failed_call(const trace::Trace& trace, trace::SourceLine* where) {
  const auto failed = std::ranges::find_if(trace.calls, [](const Call& call) {
    return call.error != 0 && call.refusal != trace::Refusal::EarlierFault;
  });
  if (failed == trace.calls.end()) return "";
  if (where) *where = trace.line_of(*failed);
  if (failed->kind == CallKind::Allocate)
    return fmt::format("An allocation of {} bytes failed.", failed->bytes);
  if (failed->refusal == trace::Refusal::WrongDirection)
    return "A copy was refused, as its direction does not fit its pointers.";
  if (failed->refusal == trace::Refusal::NotReady)
    return "The time between two events was asked for before they had happened.";
  if (failed->kind == CallKind::Launch && failed->launch >= 0) {
    const trace::Launch& launch = trace.launches[failed->launch];
    return fmt::format("The launch of {} with {} of {} was rejected.", launch.kernel,
                       counted(trace::volume(launch.grid), "block"),
                       counted(trace::volume(launch.block), "thread"));
  }
  return fmt::format("A CUDA call failed with error {}.", failed->error);
}

std::string last_words(const runner::Run& run) {
  const std::vector<std::string> lines =
      split(trim(trim(run.outcome.errors).empty() ? run.outcome.output : run.outcome.errors), '\n');
  return printable(trim(lines.back()), 200);
}

}  // namespace warpmark::checks
