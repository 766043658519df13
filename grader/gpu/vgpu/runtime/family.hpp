#pragma once

#include "gpu/vgpu/runtime/device.hpp"

namespace warpmark::vgpu {

/// A family is a grid with all that it has launched. To the host it is one launch.
struct Family {
  /// The faults and the output are the whole family's, and the rest is the first grid's.
  Execution execution;
  Uses uses;
  trace::Profile profile;
  double seconds = 0;
  std::vector<std::string> refusals;
};

/// Children run after their parent, in the order of their launches. Throws Endless if they never
/// end.
Family run_family(Device& device, const Grid& grid);

}  // namespace warpmark::vgpu
