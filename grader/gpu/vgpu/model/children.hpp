#pragma once

#include <vector>

namespace warpmark::vgpu {

struct WorkTime {
  double seconds = 0;
  /// The work would take this long if it could fill the whole GPU.
  double whole_gpu_seconds = 0;
};

/// Returns the time of a grid whose streams run side by side, and whose tail launches follow them
/// all.
WorkTime time_with_children(WorkTime parent, const std::vector<std::vector<WorkTime>>& streams,
                            const std::vector<WorkTime>& tails);

}  // namespace warpmark::vgpu
