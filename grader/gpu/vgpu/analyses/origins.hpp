#pragma once

#include <map>
#include <vector>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Identifies where an undefined value came from. The greater of two origins is more specific.
using Origin = uint8_t;
inline constexpr Origin kDefined = 0;
/// An unset value was never written and has only been moved, as a struct's padding is.
inline constexpr Origin kUnset = 1;

/// Numbers the origins of a launch, and reports the undefined values that have an effect.
class Origins {
 public:
  enum Cause : uint8_t { Variable, LocalArray, MissingLane, UnnamedLane, AbsentLane };

  /// When the numbers run out, further values pass as defined.
  Origin at(const Warp& warp, const Op& op, unsigned lane, Cause cause);
  Origin used(Origin origin, const Warp& warp, const Op& op, unsigned lane) {
    return origin == kUnset ? at(warp, op, lane, Variable) : origin;
  }
  bool is_unwritten(Origin origin) const { return places_[origin].second <= LocalArray; }
  /// `action` fits between "thread 5 of block 0" and "a value".
  void report(Origin origin, const Warp& warp, const Op& op, unsigned lane,
              const char* action) const;

 private:
  using Place = std::pair<uint32_t, Cause>;

  std::vector<Place> places_ = std::vector<Place>(kUnset + 1);
  std::map<Place, Origin> numbers_;
};

}  // namespace warpmark::vgpu
