#pragma once

#include <array>
#include <vector>

#include "gpu/vgpu/analyses/stamp.hpp"

namespace warpmark::vgpu {

inline bool is_run(const Pattern& pattern) {
  return pattern.consecutive && pattern.lanes == kAllLanes;
}

/// Lists the loads of one array. An operation's loads at a constant step take one entry.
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
  /// Returns whether the list ran out of room, and lacks loads between the first and the latest.
  bool has_gap() const { return has_gap_; }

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
  /// This hashes an operation's index to its latest series, which may have been dropped.
  std::array<uint32_t, 256> latest_{};
  bool has_gap_ = false;
};

}  // namespace warpmark::vgpu
