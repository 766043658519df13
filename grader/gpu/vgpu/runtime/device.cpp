#include "gpu/vgpu/runtime/device.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>

namespace warpmark::vgpu {

unsigned Device::cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

/// The call slows down less than a kernel. Otherwise the calls of n launches could take as long as
/// one kernel at every speed, and a timer that does not wait would pass for one that does.
double Device::launch_call_seconds() const {
  return gpu.launch_call * (0.3 + 0.7 * settings.slowdown.compute);
}

uint64_t Device::resident_blocks(const Grid& grid) const {
  return gpu.facts.sms *
         gpu.blocks_per_sm(trace::volume(grid.threads),
                           uint64_t{grid.kernel->static_shared_bytes} + grid.dynamic_shared_bytes,
                           grid.kernel->registers);
}

int Device::add_profile(const std::string& key, trace::Profile profile) {
  constexpr size_t kMostLineProfiles = 2000;
  if (trace.profiles.size() >= kMostLineProfiles) profile.lines.clear();
  const auto [latest, is_first] = profile_numbers.try_emplace(key);
  if (is_first || trace.profiles[latest->second] != profile) {
    latest->second = static_cast<int>(trace.profiles.size());
    trace.profiles.push_back(std::move(profile));
  }
  return latest->second;
}

void Device::charge(uint64_t more_operations) {
  if ((operations += more_operations) > settings.run_budget)
    throw Endless(fmt::format("its kernels had run {} warp instructions, and it launched more",
                              settings.run_budget));
}

double Device::paging_seconds(const Region& region) {
  // On-demand paging reaches about this share of a pinned copy's bandwidth.
  constexpr double kPagingEfficiency = 0.3;
  if (region.kind != trace::MemoryKind::Managed || !migrated.insert(region.index).second) return 0;
  return static_cast<double>(region.bytes) / (gpu.pinned_bandwidth * kPagingEfficiency);
}

void Device::end_range(uint64_t range) {
  if (open_ranges.erase(range) == 0) return;
  trace.ranges[range].end = timeline.now();
  trace.ranges[range].end_call = trace.calls.size();
}

void Device::report(trace::HostFault mistake) {
  constexpr size_t kMostHostFaults = 1000;
  const auto known = std::ranges::find_if(trace.host_faults, [&](const trace::HostFault& other) {
    return other.kind == mistake.kind && other.stack == mistake.stack &&
           other.other_stack == mistake.other_stack;
  });
  if (known != trace.host_faults.end()) {
    ++known->count;
  } else if (trace.host_faults.size() < kMostHostFaults) {
    mistake.count = 1;
    mistake.calls_before = trace.calls.size();
    trace.host_faults.push_back(std::move(mistake));
  }
}

trace::Allocation Device::pinned_range_at(uint64_t address) const {
  const auto after = pinned_ranges.upper_bound(address);
  if (after == pinned_ranges.begin()) return {};
  const trace::Allocation range{std::prev(after)->first, std::prev(after)->second,
                                trace::MemoryKind::Pinned};
  return range.holds(address) ? range : trace::Allocation{};
}

void Exchange::refuse(protocol::Error error, std::string reason, trace::Refusal why) {
  reply.error = error;
  call.refusal = why;
  device.refused = {error, call.stack, std::move(reason)};
}

bool Exchange::check_stream(uint64_t stream) {
  if (!device.timeline.has_stream(stream))
    refuse(protocol::kInvalidHandle, "its stream was never created, or has been destroyed");
  return reply.error == protocol::kSuccess;
}

void Exchange::order(uint64_t stream, QueuedWork::Kind kind, Uses uses, std::string kernel) {
  if (device.settings.fast) uses.clear();
  for (Use& use : uses) {
    const auto alias = device.host_aliases.find(use.memory.address);
    if (alias == device.host_aliases.end()) continue;
    const uint64_t shift = alias->second - alias->first;
    ByteSet on_host;
    for (const auto& [begin, end] : use.bytes.ranges())
      on_host.append({begin + shift, end + shift});
    use = {device.pinned_range_at(on_host.hull().begin), use.way, on_host};
  }
  device.races.enqueue({kind, std::move(kernel), call.stack, stream, request.in_graph != 0}, uses);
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
