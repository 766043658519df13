#include "gpu/vgpu/analyses/load_list.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kLeastListBytes = uint64_t{2} << 20;

}  // namespace

void LoadList::add(const Op& op, const Request& request, Stamp stamp, const StampFormat& format) {
  const Pattern& pattern = *request.pattern;
  uint32_t& latest = latest_[op.index % latest_.size()];
  auto shape = static_cast<uint32_t>(shapes_.size());
  if (latest < series_.size()) {
    Series& series = series_[latest];
    const Shape& known = shapes_[series.shape];
    if (known.lanes == pattern.representatives && known.bytes == pattern.bytes &&
        (known.is_run ? is_run(pattern) : known.deltas == pattern.deltas)) {
      const Stamp stamp_step = stamp - series.last_stamp;
      const uint64_t offset_step = request.offset - series.last_offset;
      const bool goes_on = series.count == 1 ||
                           (stamp_step == series.stamp_step && offset_step == series.offset_step);
      if (goes_on && ((stamp ^ series.last_stamp) & ~format.who()) == 0) {
        series = {stamp, request.offset, stamp_step, offset_step, series.count + 1, series.shape};
        return;
      }
      shape = series.shape;
    }
  }
  if (shape == shapes_.size())
    shapes_.push_back({pattern.deltas, pattern.representatives, pattern.bytes, is_run(pattern)});
  latest = static_cast<uint32_t>(series_.size());
  series_.push_back({stamp, request.offset, 0, 0, 1, shape});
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
