#include "gpu/vgpu/analyses/load_list.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kLeastListBytes = uint64_t{2} << 20;

}  // namespace

void LoadList::begin_series(const Request& request, Stamp stamp) {
  const Pattern& pattern = *request.pattern;
  uint32_t& shape = latest_shapes_[pattern.id % latest_shapes_.size()];
  if (shape >= shapes_.size() || shapes_[shape].pattern_id != pattern.id) {
    shape = static_cast<uint32_t>(shapes_.size());
    shapes_.push_back({pattern.deltas, pattern.id, pattern.representatives, pattern.bytes,
                       pattern.collisions == 1 && std::has_single_bit(pattern.run_starts)});
  }
  series_.push_back(
      {stamp, request.offset, 0, 0, pattern.id, 1, shape, request.warps, request.step});
  const uint64_t room = std::max(kLeastListBytes, request.region ? request.region->bytes / 4 : 0);
  if (series_.size() * sizeof(Series) + shapes_.size() * sizeof(Shape) > room) drop_later_half();
}

void LoadList::drop_later_half() {
  has_gap_ = true;
  series_.resize(series_.size() / 2);
  shapes_.resize(std::ranges::max(series_, {}, &Series::shape).shape + 1);
}

void LoadList::clear() {
  series_.clear();
  shapes_.clear();
  has_gap_ = false;
}

}  // namespace warpmark::vgpu
