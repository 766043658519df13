#pragma once

#include <optional>
#include <vector>

#include "gpu/vgpu/lanes.hpp"

namespace warpmark::vgpu {

/// Describes an instruction on a texture or a surface. Hidden accesses follow its operation: for a
/// surface one, and for a texture a load of each size from 1 to 16 bytes.
struct TexelAccess {
  /// This says what a surface does beyond its edge.
  enum Edge : uint8_t { Trap, Clamp, Zero };

  Slot handle = 0;
  std::vector<Slot> coordinates;
  std::optional<Slot> layer;
  bool has_whole_coordinates = false;
  /// A gather returns this channel of the four texels that a filter would mix.
  std::optional<unsigned> gathered;
  Edge edge = Trap;
  std::vector<Slot> values;
};

}  // namespace warpmark::vgpu
