#pragma once

#include <map>
#include <vector>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Where an undefined value has come from. Of two, the greater says more.
using Origin = uint8_t;
inline constexpr Origin kDefined = 0;
/// It was never written, and has only been moved about, as the padding of a struct is.
inline constexpr Origin kUnset = 1;

/// Numbers the origins of a launch, and reports the values that come to matter.
class Origins {
 public:
  enum Cause : uint8_t { Variable, LocalArray, MissingLane, UnnamedLane, AbsentLane };

  /// When the numbers run out, further values pass as defined.
  Origin at(const Warp& warp, const Op& op, unsigned lane, Cause cause);
  /// The origin of what is computed from such a value.
  Origin used(Origin origin, const Warp& warp, const Op& op, unsigned lane) {
    return origin == kUnset ? at(warp, op, lane, Variable) : origin;
  }
  bool is_unwritten(Origin origin) const { return places_[origin].second <= LocalArray; }
  /// `deed` fits between "thread 5 of block 0" and "a value".
  void report(Origin origin, const Warp& warp, const Op& op, unsigned lane, const char* deed) const;

 private:
  using Place = std::pair<uint32_t, Cause>;

  std::vector<Place> places_ = std::vector<Place>(kUnset + 1);
  std::map<Place, Origin> numbers_;
};

}  // namespace warpmark::vgpu
