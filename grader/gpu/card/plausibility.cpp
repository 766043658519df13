#include "gpu/card/plausibility.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpmark::card {
namespace {

using trace::CallKind;

/// The slack allows for clock skew and for peaks that the driver reports slightly low.
constexpr double kSlackSeconds = 0.01;
constexpr double kSlackFactor = 1.15;
constexpr double kLeastCopyBytes = 1 << 20;

double changed_bytes(const trace::Effect& effect) {
  double elements = 0;
  for (const trace::Effect::Run& run : effect.runs) {
    if (run.power != trace::Effect::kUntouched)
      elements += static_cast<double>(run.end - run.begin);
  }
  return elements * effect.element_bytes;
}

std::string beyond(const std::string& what, double bytes, double seconds, double peak,
                   const char* limit) {
  if (peak == 0 || bytes <= kSlackFactor * peak * seconds) return "";
  return fmt::format("{} moved {:.3g} GB in {:.3g} ms, and {} carries {:.0f} GB/s at most", what,
                     bytes / 1e9, seconds * 1e3, limit, peak / 1e9);
}

/// The L2 size is subtracted, since cached bytes need not come from DRAM.
std::string beyond_dram(const trace::Launch& launch, double accesses, double seconds,
                        const Card& card) {
  return beyond("kernel " + launch.kernel,
                accesses * (changed_bytes(launch.effect) - card.l2_bytes), seconds,
                card.dram_bandwidth, "DRAM");
}

std::string impossibility_of(const trace::Call& call, const Recording& recording,
                             const Card& card) {
  const double wall = recording.measurement.wall_seconds;
  const auto [earliest, latest] = std::minmax({call.issued, call.returned, call.start, call.end});
  if (earliest < -kSlackSeconds || latest > wall + kSlackSeconds || call.returned < call.issued)
    return fmt::format("a call lies outside the {:.3g} s that the program ran", wall);
  const double seconds = call.end - call.start;
  const auto bytes = static_cast<double>(call.bytes);
  if (call.error != 0 || seconds == 0) return "";
  // Only reads are counted, since a kernel may find nothing to write in the program's own data.
  if (call.kind == CallKind::Launch)
    return beyond_dram(recording.trace.launches[call.launch], 1, seconds, card);
  // A prefetch (source == target) moves only the pages that are not yet resident.
  const bool crosses_link = (call.kind == CallKind::Upload || call.kind == CallKind::Download) &&
                            call.source != call.target && bytes >= kLeastCopyBytes;
  const auto is_managed = [&](uint64_t address) {
    const int64_t index = trace::logged_allocation(address);
    return index >= 0 && index < std::ssize(recording.trace.allocations) &&
           recording.trace.allocations[index].kind == trace::MemoryKind::Managed;
  };
  if (!crosses_link || is_managed(call.source) || is_managed(call.target)) return "";
  return beyond("a copy", bytes, seconds, card.link_bandwidth, "the link");
}

}  // namespace

std::string first_impossibility(const Recording& recording, const Card& card) {
  for (const trace::Call& call : recording.trace.calls) {
    if (std::string reason = impossibility_of(call, recording, card); !reason.empty())
      return reason;
  }
  for (const auto& [number, replay] : recording.measurement.replays) {
    const trace::Launch& launch = recording.trace.launches[number];
    for (const double seconds : replay.seconds) {
      if (!(seconds > 0 && seconds < recording.measurement.wall_seconds))
        return fmt::format("kernel {} has a time that does not fit into the run", launch.kernel);
      std::string reason = replay.is_right ? beyond_dram(launch, 2, seconds, card) : "";
      if (!reason.empty()) return reason;
    }
  }
  return "";
}

}  // namespace warpmark::card
