#pragma once

#include <unordered_map>
#include <vector>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Remembers which sequences of requests to shared memory, from one barrier on, had no conflict.
/// Most blocks and most trips of a loop repeat one, and then need no check.
class CleanPaths {
 public:
  /// A path is named by its last request.
  using Path = uint32_t;
  static constexpr Path kStart = 0;
  static constexpr Path kUnknown = UINT32_MAX;

  struct Step {
    uint32_t op = 0;
    uint32_t first_thread = 0;
    uint32_t warps = 0;
    int32_t warp_step = 0;
    uint64_t offset = 0;
    uint64_t pattern_id = 0;

    bool operator==(const Step&) const = default;
  };

  Path follow(Path path, const Step& step) const {
    Path next = nodes_[path].first_child;
    while (next != kUnknown && nodes_[next].step != step) next = nodes_[next].sibling;
    return next;
  }
  /// Returns kUnknown once there is no more room.
  Path extend(Path path, const Step& step, const Pattern& pattern);

  std::vector<Step> steps_of(Path path) const;
  const Pattern& pattern_of(const Step& step) const { return patterns_.at(step.pattern_id); }

 private:
  struct Node {
    Step step;
    Path parent = kStart;
    Path sibling = kUnknown;
    Path first_child = kUnknown;
    uint32_t children = 0;
  };

  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::unordered_map<uint64_t, Pattern> patterns_;
};

}  // namespace warpmark::vgpu
