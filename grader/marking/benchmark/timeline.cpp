#include <fmt/format.h>

#include <algorithm>

#include "marking/benchmark/trial.hpp"
#include "support/text.hpp"

namespace warpmark::benchmark {
namespace {

using result::Timeline;
using trace::CallKind;

constexpr size_t kMostSpans = 400;

void add_call(const trace::Trace& trace, const trace::Call& call, Timeline& timeline) {
  const std::string bytes = models::to_string({static_cast<double>(call.bytes), models::kBytes}, 3);
  const auto add = [&](Timeline::Lane lane, const std::string& label) {
    timeline.spans.push_back({lane, label, call.start, call.end});
  };
  if (call.error != 0) return;
  if (call.kind == CallKind::Upload) add(Timeline::Copies, "upload, " + bytes);
  if (call.kind == CallKind::Download) add(Timeline::Copies, "download, " + bytes);
  if (call.kind == CallKind::DeviceCopy) add(Timeline::Copies, "copy on the device, " + bytes);
  if (call.kind == CallKind::Fill) add(Timeline::Kernels, "memset, " + bytes);
  if (call.kind == CallKind::Launch) add(Timeline::Kernels, trace.launches[call.launch].kernel);
  const bool blocks = (call.kind == CallKind::Upload || call.kind == CallKind::Download) &&
                      call.returned >= call.end;
  if (call.kind == CallKind::Wait || blocks)
    timeline.spans.push_back(
        {Timeline::Waits, blocks ? "in the copy" : "synchronize", call.issued, call.returned});
}

}  // namespace

Timeline timeline_of(const Trial& trial) {
  const trace::Trace& trace = trial.reading().trace;
  Timeline timeline{fmt::format(
      "{}, with the arguments {}",
      trial.run.measurement
          ? "On the " + trial.run.measurement->card + ", each launch held back for a millisecond"
          : "Simulated",
      join(trial.command_line, " "))};
  for (const trace::Call& call : trace.calls) {
    if (timeline.spans.size() < kMostSpans) add_call(trace, call, timeline);
  }
  for (const Section section : kSections) {
    if (!trial.figures || (*trial.figures)[section].timings.empty()) continue;
    const Timing& timing = (*trial.figures)[section].timings.front();
    timeline.spans.push_back({Timeline::Timers, fmt::format("{} timer", name_of(section)),
                              timing.from, timing.to, timing.flaws() > 0});
  }
  return timeline;
}

}  // namespace warpmark::benchmark
