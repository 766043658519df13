#pragma once

#include <array>
#include <vector>

#include "gpu/vgpu/analyses/stamp.hpp"

namespace warpmark::vgpu {

/// Lists the loads of one array. An operation's loads at a constant step take one entry.
class LoadList {
 public:
  struct Shape {
    Deltas deltas;
    uint64_t pattern_id;
    Mask lanes;
    uint8_t bytes;
    bool is_run;
  };

  /// All warps of the request must be at the same time.
  void add(const Op& op, const Request& request, Stamp stamp, const StampFormat& format) {
    uint32_t& latest = latest_[op.index % latest_.size()];
    if (latest < series_.size()) {
      Series& series = series_[latest];
      const Stamp stamp_step = stamp - series.last_stamp;
      const uint64_t offset_step = request.offset - series.last_offset;
      if (series.pattern_id == request.pattern->id && series.warps == request.warps &&
          series.warp_step == request.step && ((stamp ^ series.last_stamp) & ~format.who()) == 0 &&
          (series.count == 1 ||
           (stamp_step == series.stamp_step && offset_step == series.offset_step))) {
        series.last_stamp = stamp;
        series.last_offset = request.offset;
        series.stamp_step = stamp_step;
        series.offset_step = offset_step;
        ++series.count;
        return;
      }
    }
    latest = static_cast<uint32_t>(series_.size());
    begin_series(request, stamp);
  }
  void clear();
  /// Returns whether the list ran out of room, and lacks loads between the first and the latest.
  bool has_gap() const { return has_gap_; }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const Series& series : series_) {
      for (uint64_t back = series.count; back-- > 0;) {
        const uint64_t offset = series.last_offset - back * series.offset_step;
        const Stamp stamp = series.last_stamp - back * series.stamp_step;
        for (int64_t warp = 0; warp < series.warps; ++warp)
          visit(shapes_[series.shape], offset + warp * series.warp_step, stamp + warp * kLanes);
      }
    }
  }

 private:
  struct Series {
    Stamp last_stamp;
    uint64_t last_offset;
    Stamp stamp_step;
    uint64_t offset_step;
    uint64_t pattern_id;
    uint32_t count;
    uint32_t shape;
    uint32_t warps;
    int32_t warp_step;
  };

  void begin_series(const Request& request, Stamp stamp);
  void drop_later_half();

  std::vector<Series> series_;
  std::vector<Shape> shapes_;
  /// This hashes an operation's index to its latest series, which may have been dropped.
  std::array<uint32_t, 256> latest_{};
  /// This does the same for a pattern's id and its shape.
  std::array<uint32_t, 64> latest_shapes_{};
  bool has_gap_ = false;
};

}  // namespace warpmark::vgpu
