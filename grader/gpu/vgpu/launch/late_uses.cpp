#include "gpu/vgpu/launch/late_uses.hpp"

#include <utility>
#include "gpu/vgpu/streams/joint_uses.hpp"

namespace warpmark::vgpu {
namespace {

constexpr size_t kMostLateAccesses = 1 << 20;
constexpr uint64_t kLongestAccessBytes = uint64_t{kLanes} * 32;

}  // namespace

bool relatives_clash(Use::Way one, Use::Way other) {
  return ways_conflict(one, other) && (one != Use::Write || other != Use::Write);
}

void LateUses::on_access(Warp& first, const Op& op, const Request& request) {
  if (!request.region || children_ == 0 || accesses_.size() >= kMostLateAccesses) return;
  for_each_warp(first, request, [&](const Warp& /*warp*/, const Request& own) {
    own.for_each_stretch([&](uint64_t offset, uint64_t bytes) {
      const uint64_t begin = request.region->address + offset;
      accesses_.push_back({{begin, begin + bytes}, way_of(kernel_, op), children_, op.index});
    });
  });
}

const LateUses::Access* LateUses::race_with(size_t child, const Uses& uses) {
  const auto begin_of = [](const Access& access) { return access.range.begin; };
  if (!std::exchange(is_sorted_, true)) std::ranges::stable_sort(accesses_, {}, begin_of);
  for (const Use& use : uses) {
    for (const ByteRange range : use.bytes.ranges()) {
      for (auto access =
               std::ranges::lower_bound(accesses_, range.begin - kLongestAccessBytes, {}, begin_of);
           access != accesses_.end() && access->range.begin < range.end; ++access) {
        if (access->range.end > range.begin && access->children > child &&
            relatives_clash(access->way, use.way))
          return &*access;
      }
    }
  }
  return nullptr;
}

}  // namespace warpmark::vgpu
