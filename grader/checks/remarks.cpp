#include "checks/remarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using trace::Call;
using trace::CallKind;

constexpr size_t kMostOfAKind = 8;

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

/// A program that notices an error gives up; at most it frees its memory first.
bool went_on_after(const runner::Run& run, const Call& failed) {
  const auto does_work = [](const Call& call) {
    return call.kind != CallKind::Free && call.kind != CallKind::Other;
  };
  return run.outcome.succeeded() ||
         std::any_of(&failed + 1, &run.trace.calls.back() + 1, does_work);
}

void add_failed_calls(const runner::Run& run, Remarks& remarks) {
  bool has_told_of_fault = false;
  for (const Call& call : run.trace.calls) {
    // An overrun and an invalid free are findings.
    const bool is_finding = call.refusal == trace::Refusal::Overrun || call.kind == CallKind::Free;
    std::string message;
    if (has_failed_by_itself(call) && !is_finding) {
      message = describe_failure(run.trace, call);
    } else if (call.refusal == trace::Refusal::EarlierFault &&
               !std::exchange(has_told_of_fault, true)) {
      message = "From here on every CUDA call fails, with the error of the kernel that went wrong.";
    } else {
      continue;
    }
    if (went_on_after(run, call)) message += " The program went on all the same.";
    remarks.add("cuda-error", run.trace.line_of(call), message);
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

std::vector<Incident> remarks_on(const runner::Run& run) {
  const trace::Trace& trace = run.trace;
  Remarks remarks;
  add_failed_calls(run, remarks);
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
