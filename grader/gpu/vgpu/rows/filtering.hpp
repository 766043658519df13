#pragma once

#include <array>
#include <span>

#include "gpu/protocol/objects.hpp"

/// This is the arithmetic of a texture unit, as tests/recorded shows it.
namespace warpmark::vgpu {

/// Each channel is a float's bits, or an integer that is widened to 32 bits.
using Texel = std::array<uint32_t, 4>;

struct AxisPlace {
  /// These are the two neighbours that a filter mixes. A negative index stands for the border.
  std::array<int64_t, 2> indices{};
  /// The second one has this weight, in 256ths.
  uint32_t weight = 0;
};

AxisPlace place_of_index(const protocol::Texture& texture, size_t axis, int64_t index);
AxisPlace place_of_coordinate(const protocol::Texture& texture, size_t axis, float coordinate,
                              bool mixes);

/// The words hold a texel as it lies in memory.
Texel unpacked(const protocol::Texture& texture, const Texel& words);
Texel border_of(const protocol::Texture& texture);
/// Returns what a kernel gets for one channel of one texel.
uint32_t read_as(const protocol::Texture& texture, uint32_t channel);
/// Bit i of a texel's number says which neighbour on axis i it is.
uint32_t interpolated(const protocol::Texture& texture, const std::array<AxisPlace, 3>& places,
                      std::span<const Texel> texels, unsigned channel);

}  // namespace warpmark::vgpu
