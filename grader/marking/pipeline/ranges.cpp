#include "marking/pipeline/ranges.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::pipeline {
namespace {

using result::Timeline;
using trace::CallKind;

constexpr size_t kMostRangeNames = 200;
constexpr size_t kMostDrawnCalls = 400;

std::optional<Timeline::Span> span_of(const trace::Trace& trace, const trace::Call& call) {
  if (call.error != 0) return std::nullopt;
  switch (call.kind) {
    case CallKind::Launch:
      return {
          {Timeline::Kernels, printable(trace.launches[call.launch].kernel), call.start, call.end}};
    case CallKind::Upload: return {{Timeline::Copies, "to the device", call.start, call.end}};
    case CallKind::Download: return {{Timeline::Copies, "to the host", call.start, call.end}};
    case CallKind::DeviceCopy: return {{Timeline::Copies, "on the device", call.start, call.end}};
    case CallKind::Fill: return {{Timeline::Copies, "fill", call.start, call.end}};
    case CallKind::Wait: return {{Timeline::Waits, "wait", call.issued, call.returned}};
    default: return std::nullopt;
  }
}

Timeline timeline_of(const trace::Trace& trace) {
  const uint64_t first = trace.ranges.front().first_call;
  const uint64_t all = std::min<uint64_t>(
      std::ranges::max(trace.ranges, {}, &trace::Range::end_call).end_call, trace.calls.size());
  const uint64_t end = std::min(all, first + kMostDrawnCalls);
  Timeline timeline{
      end < all
          ? fmt::format("Simulated; the first {} calls from the first range on.", kMostDrawnCalls)
          : "Simulated."};
  for (const trace::Range& range : trace.ranges) {
    if (range.first_call > end || timeline.spans.size() == kMostDrawnCalls) break;
    const double stop = range.end_call > end && end < all ? trace.calls[end].issued : range.end;
    timeline.spans.push_back({range.depth == 0 ? Timeline::Ranges : Timeline::InnerRanges,
                              printable(range.name), range.start, stop});
  }
  for (uint64_t i = first; i < end; ++i) {
    if (const auto span = span_of(trace, trace.calls[i])) timeline.spans.push_back(*span);
  }
  return timeline;
}

}  // namespace

void add_ranges(const trace::Trace& trace, result::RunResult& result) {
  if (trace.ranges.empty()) return;
  std::vector<double> busy_before{0};
  for (const trace::Call& call : trace.calls) {
    const auto span = span_of(trace, call);
    busy_before.push_back(busy_before.back() +
                          (span && span->lane != Timeline::Waits ? span->end - span->start : 0));
  }
  const auto busy_up_to = [&](uint64_t call) {
    return busy_before[std::min<uint64_t>(call, trace.calls.size())];
  };
  for (const trace::Range& range : trace.ranges) {
    const std::string name = printable(range.name);
    auto sum = std::ranges::find(result.ranges, name, &result::NamedRange::name);
    if (sum == result.ranges.end() && result.ranges.size() == kMostRangeNames) continue;
    if (sum == result.ranges.end()) sum = result.ranges.insert(sum, {name});
    ++sum->count;
    sum->host_seconds += range.end - range.start;
    sum->device_seconds += busy_up_to(range.end_call) - busy_up_to(range.first_call);
  }
  result.timeline = timeline_of(trace);
}

}  // namespace warpmark::pipeline
