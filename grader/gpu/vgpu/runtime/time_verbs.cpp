#include <algorithm>
#include <cmath>

#include "gpu/vgpu/runtime/verbs.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu::verbs {
namespace {

constexpr double kTickSeconds = 50e-9;
constexpr double kEventSeconds = 500e-9;
/// A waiting host learns this late that the device's work has ended.
constexpr double kWakeSeconds = 1e-6;
constexpr size_t kMostSections = 100'000;
constexpr uint64_t kPollsAtFullResolution = 64;

/// Returns the host's time for a clock read or a query. A long run of them takes growing steps, so
/// that polling for seconds does not take millions of calls.
double tick(Device& device) {
  if (device.polls++ == 0) device.polling_since = device.timeline.now();
  if (device.polls <= kPollsAtFullResolution) return kTickSeconds;
  return std::clamp((device.timeline.now() - device.polling_since) / 64, kTickSeconds, 1.0);
}

/// Returns whether the host now knows that the work is done.
bool wait_or_ask(Exchange& x, double done, bool only_ask) {
  Timeline& timeline = x.device.timeline;
  if (!only_ask) {
    timeline.wait_until(done);
    timeline.pass(kWakeSeconds);
    return true;
  }
  timeline.pass(std::clamp(done - timeline.now(), kTickSeconds, tick(x.device)));
  if (timeline.now() < done) x.refuse(protocol::kNotReady, "", trace::Refusal::NotReady);
  return timeline.now() >= done;
}

Timeline::Event* event_or_refuse(Exchange& x, uint64_t handle) {
  Timeline::Event* event = x.device.timeline.event(handle);
  if (!event)
    x.refuse(protocol::kInvalidHandle, "its event was never created, or has been destroyed");
  return event;
}

}  // namespace

void create_stream(Exchange& x) {
  x.reply.values[0] = x.device.timeline.create_stream(x.argument(0) == 0);
  x.device.races.order.create_stream(x.reply.values[0], x.argument(0) == 0);
}

void destroy_stream(Exchange& x) {
  if (!x.check_stream(x.argument(0))) return;
  if (!x.device.timeline.destroy_stream(x.argument(0)))
    return x.refuse(protocol::kInvalidHandle, "the default stream cannot be destroyed");
  x.device.races.order.destroy_stream(x.argument(0));
}

void create_event(Exchange& x) {
  x.reply.values[0] = x.device.timeline.create_event(x.argument(0) != 0);
}

void destroy_event(Exchange& x) {
  if (!event_or_refuse(x, x.argument(0))) return;
  x.device.timeline.destroy_event(x.argument(0));
  x.device.races.order.destroy_event(x.argument(0));
}

void record_event(Exchange& x) {
  Timeline::Event* event = event_or_refuse(x, x.argument(0));
  if (!event || !x.check_stream(x.argument(1))) return;
  x.spend(kEventSeconds);
  event->time = x.call.start = x.call.end = x.device.timeline.mark(x.argument(1));
  event->call = x.device.trace.calls.size();
  event->queued = x.device.timeline.queued();
  event->cpu_seconds = x.device.cpu_time.seconds();
  x.device.races.order.record_event(x.argument(0), x.argument(1));
  if (!event->timed) x.call.kind = trace::CallKind::Other;
}

void stream_waits_for(Exchange& x) {
  const Timeline::Event* event = event_or_refuse(x, x.argument(1));
  if (!event || !x.check_stream(x.argument(0))) return;
  x.device.timeline.mark(x.argument(0), event->time.value_or(0));
  x.device.races.order.stream_waits(x.argument(0), x.argument(1));
}

void start_graph(Exchange& x) {
  if (x.check_stream(x.argument(0))) x.spend(x.device.launch_call_seconds());
}

void begin_host_function(Exchange& x) {
  if (!x.check_stream(x.argument(0))) return;
  x.spend(kEventSeconds);
  x.device.timeline.begin_host_function(x.argument(0));
  Uses visible;
  for (auto each = x.device.allocations.lower_bound(protocol::kSharedBase);
       each != x.device.allocations.end() && !x.device.settings.fast; ++each) {
    const Region& region = x.device.memory.regions().at(each->first);
    visible.push_back(
        {region, Use::Write, ByteSet({region.address, region.address + region.bytes})});
  }
  x.device.races.begin_host_function(
      {QueuedWork::HostFunction, "", x.call.stack, x.argument(0), x.request.in_graph != 0},
      std::move(visible));
}

void end_host_function(Exchange& x) {
  x.device.timeline.end_host_function(x.argument(0));
  x.device.races.end_host_function();
}

void wait_for_device(Exchange& x) {
  wait_or_ask(x, x.device.timeline.device_done(), false);
  x.device.races.order.host_waits_for_device();
}

void wait_for_stream(Exchange& x) {
  if (x.check_stream(x.argument(0)) &&
      wait_or_ask(x, x.device.timeline.stream_done(x.argument(0)), x.argument(1) != 0))
    x.device.races.order.host_waits_for_stream(x.argument(0));
}

void wait_for_event(Exchange& x) {
  const Timeline::Event* event = event_or_refuse(x, x.argument(0));
  if (event && wait_or_ask(x, event->time.value_or(0), x.argument(1) != 0))
    x.device.races.order.host_waits_for_event(x.argument(0));
}

void read_events(Exchange& x) {
  const Timeline::Event* first = event_or_refuse(x, x.argument(0));
  const Timeline::Event* second = event_or_refuse(x, x.argument(1));
  if (!first || !second) return;
  if (!first->timed || !second->timed)
    return x.refuse(protocol::kInvalidHandle, "an event was created with cudaEventDisableTiming");
  if (!first->time || !second->time)
    return x.refuse(protocol::kInvalidHandle, "an event has not been recorded");
  x.call.source = first->call;
  x.call.target = second->call;
  if (!wait_or_ask(x, std::max(*first->time, *second->time), true)) return;
  for (const size_t event : {0, 1}) x.device.races.order.host_waits_for_event(x.argument(event));
  // Events with no work between them time the host.
  const double on_host =
      first->queued == second->queued ? second->cpu_seconds - first->cpu_seconds : 0;
  x.reply.values[0] = std::llround((*second->time - *first->time + std::max(on_host, 0.0)) * 1e9);
}

void read_clock(Exchange& x) {
  Device& device = x.device;
  device.timeline.pass(tick(device));
  const uint64_t resolution = std::max<uint64_t>(x.argument(0), 1);
  const double seconds =
      device.timeline.now() + device.cpu_time.seconds() - (x.argument(1) != 0 ? device.slept : 0);
  x.reply.values[0] = static_cast<uint64_t>(std::llround(seconds * 1e9)) / resolution * resolution;
  x.call.start = x.call.end = device.timeline.now();
  x.call.bytes = resolution;
  // A clock of whole seconds is read for seeds and dates, not for timing.
  if (resolution < 1'000'000'000) device.races.read_clock(x.call.stack);
}

void sleep(Exchange& x) {
  const double given = static_cast<double>(x.argument(0)) * 1e-9;
  const double seconds = std::max(
      x.argument(1) != 0 ? given - x.device.timeline.now() - x.device.cpu_time.seconds() : given,
      kTickSeconds);
  x.device.timeline.pass(seconds);
  x.device.slept += seconds;
}

/// A mark waits for the device in time only, so that it hides no missing wait from the analyses.
void mark(Exchange& x) {
  Device& device = x.device;
  const auto which = static_cast<protocol::Mark>(x.argument(0));
  if (device.settings.measures_host)
    device.trace.host_seconds = static_cast<double>(x.argument(1)) * 1e-9;
  if (which == protocol::Mark::ProgramEnds) return;
  device.timeline.wait_until(device.timeline.device_done());
  const double now = device.timeline.now();
  const uint64_t calls = device.trace.calls.size();
  std::optional<trace::Section>& open = device.open_section;
  if (which == protocol::Mark::SectionBegins && !open) {
    open = {now, now, calls, calls, device.trace.host_seconds};
  } else if (which == protocol::Mark::SectionEnds && open) {
    if (device.trace.sections.size() == kMostSections)
      throw Endless("it marks sections without end");
    device.trace.sections.push_back({open->start, now, open->first_call, calls,
                                     device.trace.host_seconds - open->host_seconds});
    open.reset();
  }
}

void begin_range(Exchange& x) {
  constexpr size_t kMostRanges = 100'000;
  Device& device = x.device;
  const uint64_t range = x.reply.values[0] = device.trace.ranges.size();
  if (range == kMostRanges) return;
  device.trace.ranges.push_back({printable(x.payload, 80), device.open_ranges.size(),
                                 device.timeline.now(), 0, device.trace.calls.size()});
  device.open_ranges.insert(range);
}

void end_range(Exchange& x) { x.device.end_range(x.argument(0)); }

}  // namespace warpmark::vgpu::verbs
