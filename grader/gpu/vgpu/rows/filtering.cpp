#include "gpu/vgpu/rows/filtering.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/vgpu/rows/half.hpp"

namespace warpmark::vgpu {
namespace {

using protocol::Texture;

constexpr int64_t kWholeWeight = 256;

Texture::AddressMode mode_of(const Texture& texture, size_t axis) {
  const Texture::AddressMode mode =
      texture.is_linear_memory != 0 ? Texture::Border : texture.modes.at(axis);
  return mode != Texture::Border && texture.has_unit_coordinates == 0 ? Texture::Clamp : mode;
}

int64_t addressed(const Texture& texture, size_t axis, int64_t index) {
  const int64_t size = texture.sizes.at(axis);
  const Texture::AddressMode mode = mode_of(texture, axis);
  const auto wrapped = [&](int64_t period) { return (index % period + period) % period; };
  if (mode == Texture::Border) return index < size ? std::max<int64_t>(index, -1) : -1;
  if (mode == Texture::Clamp) return std::clamp<int64_t>(index, 0, size - 1);
  return mode == Texture::Wrap ? wrapped(size)
                               : std::min(wrapped(2 * size), 2 * size - 1 - wrapped(2 * size));
}

double largest_of(const Texture& texture) {
  return UINT32_MAX >>
         (32 - 8 * texture.channel_bytes + (texture.format == Texture::Signed ? 1 : 0));
}

/// Returns the distance between the texture's floating-point numbers near this one.
double last_place_of(const Texture& texture, double value) {
  int exponent = 0;
  std::frexp(value, &exponent);
  return std::ldexp(1, exponent - (texture.channel_bytes < 4 ? 11 : 24));
}

/// The weights are whole 256ths. They are shared out between the slices, then along x, then along
/// y.
std::array<int64_t, 8> weights_of(const std::array<AxisPlace, 3>& places) {
  const auto part = [](int64_t whole, int64_t share) {
    return (whole * share + kWholeWeight / 2) / kWholeWeight;
  };
  std::array<int64_t, 8> weights{};
  for (const size_t first : {0, 4}) {
    const int64_t slice = first == 0 ? kWholeWeight - places[2].weight : places[2].weight;
    const int64_t right = part(slice, places[0].weight);
    weights.at(first) = part(slice - right, kWholeWeight - places[1].weight);
    weights.at(first + 3) = part(right, places[1].weight);
    weights.at(first + 1) = right - weights.at(first + 3);
    weights.at(first + 2) = slice - right - weights.at(first);
  }
  return weights;
}

/// Integers are mixed to 16 bits.
double mixed_integers(const Texture& texture, std::span<const int64_t> weights,
                      std::span<const Texel> texels, unsigned channel) {
  const double steps = texture.format == Texture::Signed ? INT16_MAX : UINT16_MAX;
  int64_t sum = 0;
  for (size_t tap = 0; tap < texels.size(); ++tap)
    sum += weights[tap] * static_cast<int32_t>(texels[tap].at(channel));
  const double scaled = static_cast<double>(sum) / kWholeWeight * steps / largest_of(texture);
  return std::max(std::floor(scaled + 0.5) / steps, -1.0);
}

/// Floats are cut four bits below the last place of the largest, and their sum is rounded outwards.
double mixed_floats(const Texture& texture, std::span<const int64_t> weights,
                    std::span<const Texel> texels, unsigned channel) {
  const auto value = [&](size_t tap) -> double {
    return weights[tap] > 0 ? std::bit_cast<float>(texels[tap].at(channel)) : 0;
  };
  double largest = 0;
  for (size_t tap = 0; tap < texels.size(); ++tap)
    largest = std::max(largest, std::abs(value(tap)));
  const double fine = last_place_of(texture, largest) / 16;
  double sum = 0;
  for (size_t tap = 0; tap < texels.size(); ++tap)
    sum += std::trunc(value(tap) / fine) * fine * static_cast<double>(weights[tap]) / kWholeWeight;
  const double step = last_place_of(texture, sum);
  return std::round(sum / step) * step;
}

}  // namespace

AxisPlace place_of_index(const Texture& texture, size_t axis, int64_t index) {
  return {{addressed(texture, axis, index), addressed(texture, axis, index + 1)}};
}

AxisPlace place_of_coordinate(const Texture& texture, size_t axis, float coordinate, bool mixes) {
  constexpr double kFurthest = 1e12;
  const uint32_t size = texture.sizes.at(axis);
  // A normalised coordinate is cut to a fixed-point number before it is scaled.
  const double unit =
      static_cast<double>(std::max<uint64_t>(std::bit_ceil(uint64_t{size}) << 8, 1 << 21));
  const double scaled =
      texture.has_unit_coordinates != 0 ? std::floor(coordinate * unit) / unit * size : coordinate;
  const double place = std::isnan(scaled) ? 0 : std::clamp(scaled, -kFurthest, kFurthest);
  if (!mixes) return {{addressed(texture, axis, static_cast<int64_t>(std::floor(place)))}};
  const auto fixed = static_cast<int64_t>(std::floor((place - 0.5) * kWholeWeight + 0.5));
  AxisPlace neighbours = place_of_index(texture, axis, fixed >> 8);
  if (mode_of(texture, axis) != Texture::Clamp || neighbours.indices[0] != neighbours.indices[1])
    neighbours.weight = static_cast<uint32_t>(fixed & (kWholeWeight - 1));
  return neighbours;
}

Texel unpacked(const Texture& texture, const Texel& words) {
  const unsigned bits = 8U * texture.channel_bytes;
  Texel texel{};
  for (unsigned i = 0; i < texture.channels; ++i) {
    const uint32_t topmost = words.at(i * bits / 32) >> i * bits % 32 << (32 - bits);
    texel.at(i) = texture.format == Texture::Signed
                      ? static_cast<uint32_t>(static_cast<int32_t>(topmost) >> (32 - bits))
                      : topmost >> (32 - bits);
    if (texture.format == Texture::Float && bits == 16)
      texel.at(i) = std::bit_cast<uint32_t>(
          static_cast<float>(widen_half(static_cast<uint16_t>(texel.at(i)), kHalf)));
  }
  return texel;
}

Texel border_of(const Texture& texture) {
  Texel texel = texture.border;
  for (uint32_t& channel : texel) {
    const double value = std::bit_cast<float>(channel);
    const double step = last_place_of(texture, value);
    const double cut = std::trunc(value / step) * step;
    if (texture.format == Texture::Float)
      channel = std::bit_cast<uint32_t>(static_cast<float>(cut));
    if (texture.has_unit_values == 0) continue;
    const double least = texture.format == Texture::Signed ? -1 : 0;
    channel = static_cast<uint32_t>(
        std::lround(std::fmin(std::fmax(cut, least), 1) * largest_of(texture)));
  }
  return texel;
}

uint32_t read_as(const Texture& texture, uint32_t channel) {
  if (texture.has_unit_values == 0) return channel;
  return std::bit_cast<uint32_t>(
      static_cast<float>(std::max(static_cast<int32_t>(channel) / largest_of(texture), -1.0)));
}

uint32_t interpolated(const Texture& texture, const std::array<AxisPlace, 3>& places,
                      std::span<const Texel> texels, unsigned channel) {
  const auto mixed = texture.format == Texture::Float ? mixed_floats : mixed_integers;
  return std::bit_cast<uint32_t>(
      static_cast<float>(mixed(texture, weights_of(places), texels, channel)));
}

}  // namespace warpmark::vgpu
