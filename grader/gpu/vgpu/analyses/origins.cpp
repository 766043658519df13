#include "gpu/vgpu/analyses/origins.hpp"

#include <fmt/format.h>

#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {

Origin Origins::at(const Warp& warp, const Op& op, unsigned lane, Cause cause) {
  const Place place{op_with_line(warp, lane, op.index), cause};
  const auto [entry, is_new] = numbers_.try_emplace(place, kDefined);
  if (is_new && places_.size() <= UINT8_MAX) {
    entry->second = static_cast<Origin>(places_.size());
    places_.push_back(place);
  }
  return entry->second;
}

void Origins::report(Origin origin, const Warp& warp, const Op& op, unsigned lane,
                     const char* action) const {
  constexpr std::array kSources{
      "a local variable or array that nothing had written",
      "an element of a local array that nothing had written",
      "a shuffle that read a lane beyond the block's last thread",
      "a shuffle that read a lane outside its mask",
      "a shuffle that read a lane which had returned or did not take part"};
  constexpr std::string_view kLocalHint =
      "Local variables and arrays hold anything until they are written. Give them a start value, "
      "as in `float sums[4] = {};`.";
  constexpr std::string_view kShuffleHint =
      "A shuffle gives anything for a lane that does not call it or is not in its mask. Let whole "
      "warps take part, with a neutral value beyond the data's end, or use the result only where "
      "its lane is there.";
  if (origin == kDefined) return;
  const Place place = places_[origin];
  const auto detail = [&] {
    return fmt::format("{} {} a value that came from {}",
                       name_thread(warp.grid(), warp.block->number, warp.first_thread + lane),
                       action, kSources.at(place.second));
  };
  const bool unwritten = is_unwritten(origin);
  record_fault(
      warp, lane,
      {place.first, unwritten ? trace::Fault::UninitializedRead : trace::Fault::InvalidLane,
       op_with_line(warp, lane, op.index)},
      detail, unwritten ? kLocalHint : kShuffleHint);
}

}  // namespace warpmark::vgpu
