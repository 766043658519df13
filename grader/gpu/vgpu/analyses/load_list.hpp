#pragma once

#include <array>
#include <vector>

#include "gpu/vgpu/analyses/stamp.hpp"

namespace warpmark::vgpu {

inline bool is_run(const Pattern& pattern) {
  return pattern.consecutive && pattern.lanes == kAllLanes;
}

/// The loads of one array. Those of one operation that go on in even steps, from warp to warp or
/// round a loop, take one entry.
class LoadList {
 public:
  struct Shape {
    Deltas deltas;
    Mask lanes;
    uint8_t bytes;
    bool is_run;
  };

  void add(const Op& op, const Request& request, Stamp stamp, const StampFormat& format);
  void clear();
  /// It ran out of room, and lacks loads between the first ones and the latest.
  bool has_gap() const { return has_gap_; }

  /// Calls `visit(shape, offset, stamp)`.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Series& series : series_) {
      for (uint64_t back = series.count; back-- > 0;) {
        visit(shapes_[series.shape], series.last_offset - back * series.offset_step,
              series.last_stamp - back * series.stamp_step);
      }
    }
  }

 private:
  struct Series {
    Stamp last_stamp;
    uint64_t last_offset;
    Stamp stamp_step;
    uint64_t offset_step;
    uint32_t count;
    uint32_t shape;
  };

  void drop_later_half();

  std::vector<Series> series_;
  std::vector<Shape> shapes_;
  /// By an operation's index modulo its size: the series that was begun last, if it is still there.
  std::array<uint32_t, 256> latest_{};
  bool has_gap_ = false;
};

}  // namespace warpmark::vgpu
