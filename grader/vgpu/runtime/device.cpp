#include "vgpu/runtime/device.hpp"

#include <sched.h>

namespace warpmark::vgpu {

unsigned Device::cores() const {
  cpu_set_t allowed;
  return settings.fast && sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                              : 1;
}

/// It slows less than a kernel. If both slowed alike, the calls of n launches could take as long as
/// one kernel at every speed, and a timer that does not wait would pass for one that does.
double Device::launch_call_seconds() const {
  return gpu.launch_call * (0.3 + 0.7 * settings.slowdown.compute);
}

bool Exchange::check_stream(uint64_t stream) {
  if (!device.timeline.has_stream(stream)) refuse(wire::kInvalidHandle);
  return reply.error == wire::kSuccess;
}

void Exchange::enqueue(uint64_t stream, Timeline::Engine engine, double seconds, double share) {
  const trace::Slowdown& slowdown = device.settings.slowdown;
  const std::array factors{slowdown.compute, slowdown.upload, slowdown.download};
  const Timeline::Span span =
      device.timeline.enqueue(stream, engine, seconds * factors.at(engine), share);
  call.start = span.start;
  call.end = span.end;
}

}  // namespace warpmark::vgpu
