#include "marking/checks/remarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "marking/checks/host_faults.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using trace::Call;
using trace::CallKind;

constexpr size_t kMostOfAKind = 20;

class Remarks {
 public:
  void add(const char* code, const trace::SourceLine& where, std::string message) {
    std::set<trace::SourceLine>& places = places_[code];
    if (places.size() < kMostOfAKind && places.insert(where).second)
      all.push_back({code, std::move(message), where});
  }

  std::vector<Incident> all;

 private:
  std::map<std::string, std::set<trace::SourceLine>> places_;
};

/// A program that noticed an error is assumed to exit, at most freeing its memory first.
bool went_on_after(const evidence::Run& run, size_t calls) {
  const auto does_work = [](const Call& call) {
    return call.kind != CallKind::Free && call.kind != CallKind::Other;
  };
  return run.outcome.succeeded() ||
         std::ranges::any_of(run.trace.calls | std::views::drop(calls), does_work);
}

void add_failed_calls(const evidence::Run& run, Remarks& remarks) {
  const trace::Trace& trace = run.trace;
  std::set<trace::SourceLine> with_findings;
  for (const Call& call : trace.calls) {
    if (is_incident(call)) with_findings.insert(trace.line_of(call));
  }
  for (const Incident& finding : findings_without_price(trace)) with_findings.insert(finding.where);
  const auto add = [&](int stack, size_t calls, const std::string& message) {
    const trace::SourceLine where = trace.line_of({.stack = stack});
    if (with_findings.contains(where)) return;
    remarks.add("cuda-error", where,
                message + (went_on_after(run, calls) ? " The program went on all the same." : ""));
  };
  for (const trace::HostFault& fault : trace.host_faults) {
    if (fault.kind == trace::HostFault::FailedCall)
      add(fault.stack, fault.calls_before, fault.message);
  }
  bool has_told_of_fault = false;
  for (size_t i = 0; i < trace.calls.size(); ++i) {
    const Call& call = trace.calls[i];
    if (has_failed_by_itself(call)) add(call.stack, i + 1, describe_failure(trace, call));
    if (call.refusal == trace::Refusal::EarlierFault && !std::exchange(has_told_of_fault, true))
      add(call.stack, i + 1,
          "From here on every CUDA call fails, with the error of the kernel that went wrong.");
  }
}

void add_leaks(const trace::Trace& trace, Remarks& remarks) {
  std::set<uint64_t> outliving;
  for (const trace::Allocation& allocation : trace.allocations) {
    if (allocation.outlived) outliving.insert(allocation.address);
  }
  uint64_t bytes = 0;
  std::vector<const Call*> leaks;
  for (const Call& call : trace.calls) {
    if (call.kind != CallKind::Allocate || !outliving.contains(call.target)) continue;
    bytes += call.bytes;
    leaks.push_back(&call);
  }
  if (leaks.empty()) return;
  remarks.add("leak", trace.line_of(*leaks.front()),
              leaks.size() == 1
                  ? fmt::format("This allocation of {} is never freed.", counted(bytes, "byte"))
                  : fmt::format("This allocation and {} are never freed: {} bytes in all.",
                                counted(leaks.size() - 1, "other"), bytes));
}

}  // namespace

std::vector<Incident> remarks_on(const evidence::Run& run) {
  const trace::Trace& trace = run.trace;
  Remarks remarks;
  add_failed_calls(run, remarks);
  std::ranges::stable_sort(remarks.all, {}, &Incident::where);
  std::ranges::move(host_faults_of(trace, trace::HostFault::EarlyClock, "early-clock"),
                    std::back_inserter(remarks.all));
  for (const Call& call : trace.calls) {
    if (call.unwritten_bytes == 0) continue;
    remarks.add("unwritten-copy", trace.line_of(call),
                fmt::format("Nothing has written {} of the {} bytes that this copies to the host.",
                            call.unwritten_bytes, call.bytes));
  }
  for (const trace::Launch& launch : trace.launches) {
    const auto fault =
        std::ranges::find(launch.faults, trace::Fault::LockStep, &trace::Fault::kind);
    if (fault == launch.faults.end()) continue;
    remarks.add(
        "lock-step", fault->where,
        fmt::format("Kernel {} passes volatile data between the threads of a warp without "
                    "__syncwarp(). That "
                    "is right only while they run in step, which no GPU since Volta promises.",
                    launch.kernel));
  }
  if (run.outcome.succeeded() &&
      std::ranges::count(trace.calls, trace::Refusal::EarlierFault, &Call::refusal) == 0)
    add_leaks(trace, remarks);
  if (trace.races_incomplete) {
    remarks.add("races-incomplete", {},
                "The race analysis reached its memory limit and forgot its oldest accesses, so it "
                "may have missed a "
                "race between distant blocks. Smaller arrays are checked in full.");
  }
  return remarks.all;
}

}  // namespace warpmark::checks
