// Texels move by ordinary loads and stores, so the analyses and the profile see them as any other
// data.
#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "gpu/protocol/objects.hpp"
#include "gpu/vgpu/rows/filtering.hpp"
#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/run/faults.hpp"
#include "gpu/vgpu/texel_access.hpp"

namespace warpmark::vgpu {
namespace {

using protocol::Texture;

Texture texture_of(Warp& warp, const Op& op, unsigned lane, uint64_t handle) {
  Texture texture{.mark = 0};
  const Region* region = warp.worker->memory->find(handle);
  if (region && region->covers(handle, sizeof texture))
    std::memcpy(&texture, region->at(handle), sizeof texture);
  const bool is_sound = texture.mark == Texture::kMark && texture.channels <= 4 &&
                        texture.channel_bytes <= 4 && std::has_single_bit(texture.texel_bytes()) &&
                        trace::volume(texture.sizes) > 0;
  if (!is_sound)
    abort_kernel(warp, op, lane, trace::Fault::WildAddress,
                 "used a texture or surface object that was never created, or has been destroyed",
                 "Check what cudaCreateTextureObject or cudaCreateSurfaceObject returns, and pass "
                 "the object itself to the kernel.");
  return texture;
}

/// Calls `use(texture, lanes)` for the lanes of each handle.
template <class Use>
void for_each_texture(Warp& warp, const Op& op, Mask active, Use use) {
  const u64* const handles = warp.lanes<u64>(warp.kernel().detail_of<TexelAccess>(op).handle);
  while (active != 0) {
    const uint64_t handle = handles[first_lane(active)];
    const Mask lanes = active & lanes_where([&](unsigned lane) { return handles[lane] == handle; });
    use(texture_of(warp, op, first_lane(active), handle), lanes);
    active &= ~lanes;
  }
}

uint64_t row_address(const Texture& texture, int64_t row, int64_t slice) {
  return texture.address + (slice * texture.sizes[1] + row) * texture.row_bytes;
}

class Fetch {
 public:
  Fetch(Warp& warp, const Op& op, const Texture& texture, Mask lanes)
      : warp_(warp),
        access_(warp.kernel().detail_of<TexelAccess>(op)),
        load_(warp.ops[op.index + 1 + std::countr_zero(texture.texel_bytes())]),
        texture_(texture),
        lanes_(lanes),
        mixes_(access_.gathered || (texture.interpolates != 0 && !access_.has_whole_coordinates)),
        taps_(mixes_ ? size_t{1} << std::max<size_t>(access_.coordinates.size(), 2) : 1) {}

  void run() {
    for (const unsigned lane : LanesOf{lanes_}) locate(lane);
    for (size_t tap = 0; tap < taps_; ++tap) load(tap);
    for (const unsigned lane : LanesOf{lanes_}) {
      for (unsigned i = 0; i < access_.values.size(); ++i)
        warp_.lanes<u32>(access_.values[i])[lane] = value_of(lane, i);
    }
  }

 private:
  void locate(unsigned lane) {
    places_[lane] = {};
    // A line is filtered as a plane of one row, at its edge.
    if (mixes_) places_[lane][1] = place_of_coordinate(texture_, 1, 0, true);
    for (size_t axis = 0; axis < access_.coordinates.size(); ++axis) {
      const u32 bits = warp_.lanes<u32>(access_.coordinates[axis])[lane];
      places_[lane].at(axis) =
          access_.has_whole_coordinates
              ? place_of_index(texture_, axis, static_cast<s32>(bits))
              : place_of_coordinate(texture_, axis, std::bit_cast<float>(bits), mixes_);
    }
    if (access_.layer)
      places_[lane][2].indices[0] =
          std::min(warp_.lanes<u32>(*access_.layer)[lane], texture_.sizes[2] - 1);
  }

  void load(size_t tap) {
    Mask inside = 0;
    for (const unsigned lane : LanesOf{lanes_}) {
      const auto index = [&](size_t axis) {
        return places_[lane].at(axis).indices.at(tap >> axis & 1);
      };
      texels_[lane][tap] = border_;
      if (std::min({index(0), index(1), index(2)}) < 0) continue;
      inside |= lane_bit(lane);
      warp_.lanes<u64>(load_.slots[0])[lane] =
          row_address(texture_, index(1), index(2)) + index(0) * texture_.texel_bytes();
    }
    if (inside != 0) load_.run(warp_, load_, inside);
    for (const unsigned lane : LanesOf{inside}) {
      Texel words{};
      for (size_t i = 0; i < load_.elements; ++i)
        words.at(i) = warp_.lanes<u32>(load_.slots[1 + i])[lane];
      texels_[lane][tap] = unpacked(texture_, words);
    }
  }

  u32 value_of(unsigned lane, unsigned index) const {
    // A gather goes round its four texels from the lower left.
    constexpr std::array<size_t, 4> kGathered{2, 3, 1, 0};
    if (access_.gathered)
      return read_as(texture_, texels_[lane][kGathered.at(index)].at(*access_.gathered));
    if (index >= texture_.channels) return 0;
    if (!mixes_) return read_as(texture_, texels_[lane][0].at(index));
    return interpolated(texture_, places_[lane], std::span(texels_[lane]).first(taps_), index);
  }

  Warp& warp_;
  const TexelAccess& access_;
  const Op& load_;
  const Texture& texture_;
  const Texel border_ = border_of(texture_);
  Mask lanes_;
  bool mixes_;
  size_t taps_;
  std::array<std::array<AxisPlace, 3>, kLanes> places_;
  std::array<std::array<Texel, 8>, kLanes> texels_;
};

void fetch_texels(Warp& warp, const Op& op, Mask active) {
  ++warp.worker->slow_operations;
  for_each_texture(warp, op, active, [&](const Texture& texture, Mask lanes) {
    Fetch(warp, op, texture, lanes).run();
  });
}

/// Returns the address, or 0 beyond the edge of a surface that reads zeros there. The first
/// coordinate counts bytes.
uint64_t surface_address(Warp& warp, const Op& op, const Texture& surface, unsigned lane) {
  const auto& access = warp.kernel().detail_of<TexelAccess>(op);
  const int64_t bytes = warp.ops[op.index + 1].bytes;
  const auto row_bytes = static_cast<int64_t>(surface.sizes[0] * surface.texel_bytes());
  std::array<int64_t, 3> point{};
  for (size_t axis = 0; axis < access.coordinates.size(); ++axis)
    point.at(axis) = warp.lanes<s32>(access.coordinates[axis])[lane];
  if (access.layer) point[2] = warp.lanes<u32>(*access.layer)[lane];
  const std::array<int64_t, 3> last{std::max<int64_t>(row_bytes / bytes - 1, 0) * bytes,
                                    surface.sizes[1] - 1, surface.sizes[2] - 1};
  if (point[0] % bytes != 0)
    abort_kernel(warp, op, lane, trace::Fault::Misaligned,
                 fmt::format("used {} bytes of a surface at x = {}", bytes, point[0]),
                 "A surface's x counts bytes, so multiply the column by the size of an element.");
  for (size_t axis = 0; axis < point.size(); ++axis) {
    const int64_t nearest = std::clamp<int64_t>(point.at(axis), 0, last.at(axis));
    if (nearest != point.at(axis) && access.edge == TexelAccess::Zero) return 0;
    if (nearest != point.at(axis) && access.edge == TexelAccess::Trap)
      abort_kernel(warp, op, lane, trace::Fault::OutOfBounds,
                   fmt::format("used a surface at {} = {}, where the last is {}", "xyz"[axis],
                               point.at(axis), last.at(axis)),
                   "Compare each coordinate with the array's size. A surface's x counts bytes.");
    point.at(axis) = nearest;
  }
  return row_address(surface, point[1], point[2]) + point[0];
}

void use_surface(Warp& warp, const Op& op, Mask active) {
  const Op& move = warp.ops[op.index + 1];
  u64* const addresses = warp.lanes<u64>(move.slots[0]);
  Mask inside = 0;
  for_each_texture(warp, op, active, [&](const Texture& surface, Mask lanes) {
    for (const unsigned lane : LanesOf{lanes}) {
      addresses[lane] = surface_address(warp, op, surface, lane);
      inside |= addresses[lane] != 0 ? lane_bit(lane) : 0;
    }
  });
  if (inside != 0) move.run(warp, move, inside);
  const size_t width = std::max(move.bytes / move.elements, 4);
  for (const unsigned lane : LanesOf{move.access == AccessKind::Load ? active & ~inside : 0}) {
    for (size_t i = 0; i < move.elements; ++i)
      std::memset(warp.lanes<std::byte>(move.slots[1 + i]) + lane * width, 0, width);
  }
}

}  // namespace

void add_texture_rows(RowTable& table) {
  add_row(table, "_fetch_texels", "", fetch_texels, {}, Unit::Integer);
  add_row(table, "_use_surface", "", use_surface, {}, Unit::Integer);
}

}  // namespace warpmark::vgpu
