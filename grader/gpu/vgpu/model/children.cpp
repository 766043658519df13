#include "gpu/vgpu/model/children.hpp"

#include <algorithm>

namespace warpmark::vgpu {
namespace {

/// These are fitted to an H200. A stream's first child starts latest.
constexpr double kFirstChildLatency = 7.7e-6;
constexpr double kChildLatency = 2.8e-6;
constexpr double kTailLatency = 6e-6;
/// The whole GPU starts one child at this interval.
constexpr double kChildInterval = 0.53e-6;

}  // namespace

WorkTime time_with_children(WorkTime parent, const std::vector<std::vector<WorkTime>>& streams,
                            const std::vector<WorkTime>& tails) {
  WorkTime all = parent;
  const auto add_chain = [&](const std::vector<WorkTime>& chain, double latency) {
    double seconds = chain.empty() ? 0 : kFirstChildLatency - latency;
    for (const WorkTime& child : chain) {
      seconds += latency + child.seconds;
      all.whole_gpu_seconds += kChildInterval + child.whole_gpu_seconds;
    }
    return seconds;
  };
  for (const std::vector<WorkTime>& stream : streams)
    all.seconds = std::max(all.seconds, parent.seconds + add_chain(stream, kChildLatency));
  if (!streams.empty())
    all.seconds = std::max(all.seconds, kFirstChildLatency + all.whole_gpu_seconds);
  all.seconds += add_chain(tails, kTailLatency);
  return all;
}

}  // namespace warpmark::vgpu
