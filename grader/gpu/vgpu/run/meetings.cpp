#include "gpu/vgpu/run/meetings.hpp"

#include <cstring>
#include <span>
#include <utility>

#include "gpu/vgpu/rows/table.hpp"

namespace warpmark::vgpu {
namespace {

constexpr Slot kSlotBytes = kLanes * sizeof(uint64_t);
constexpr ptx::Type kWord{ptx::Type::Unsigned, 4};
constexpr ptx::Type kFlag{ptx::Type::Predicate, 1};
/// A collective's first two slots hold its results, a word and a flag.
constexpr size_t kFirstArgument = 2;

const std::vector<ptx::Type>& operands_of(Handler run) {
  static const auto by_handler = [] {
    std::map<Handler, const Row*> table;
    for (const auto& [key, row] : rows()) table[row.run] = &row;
    return table;
  }();
  return by_handler.at(run)->operands;
}

void copy_lanes(const std::byte* from, std::byte* to, ptx::Type type, Mask lanes) {
  if (type == kFlag) {
    Mask& target = *reinterpret_cast<Mask*>(to);
    target = (target & ~lanes) | (*reinterpret_cast<const Mask*>(from) & lanes);
    return;
  }
  for (const unsigned lane : LanesOf{lanes})
    std::memcpy(to + lane * type.bytes, from + lane * type.bytes, type.bytes);
}

/// Each group has its operands in other registers, so the operation runs on a frame of its own.
void run_as_one(Warp& warp, std::span<const Group> groups) {
  const std::vector<Op>& ops = warp.kernel().ops;
  for (Observer* observer : warp.worker->observers) observer->on_collective(warp, groups);
  Op joint = ops[groups.front().pc];
  const std::vector<ptx::Type>& types = operands_of(joint.run);
  if (types.empty()) return;
  alignas(64) std::array<std::byte, kFirstFreeSlot + (kMembersSlot + 1) * kSlotBytes> frame{};
  for (Slot i = 0; i <= kMembersSlot; ++i) joint.slots[i] = kFirstFreeSlot + i * kSlotBytes;

  Mask everyone = 0;
  for (const Group& group : groups) {
    const auto gather = [&](size_t i, ptx::Type type) {
      copy_lanes(warp.lanes<std::byte>(ops[group.pc].slots[i]), &frame[joint.slots[i]], type,
                 group.lanes);
    };
    for (size_t i = 1; i < types.size(); ++i) gather(kFirstArgument + i - 1, types[i]);
    gather(kMembersSlot, kWord);
    everyone |= group.lanes;
  }
  std::byte* const own_frame = std::exchange(warp.frames[0], frame.data());
  joint.run(warp, joint, everyone);
  warp.frames[0] = own_frame;
  for (const Group& group : groups) {
    copy_lanes(&frame[joint.slots[0]], warp.lanes<std::byte>(ops[group.pc].slots[0]), kWord,
               group.lanes);
    copy_lanes(&frame[joint.slots[1]], warp.lanes<std::byte>(ops[group.pc].slots[1]), kFlag,
               group.lanes);
  }
}

}  // namespace

void run_collectives_together(Warp& warp, std::vector<Group> groups) {
  const std::vector<Op>& ops = warp.kernel().ops;
  for (auto first = groups.begin(); first != groups.end();) {
    const Handler kind = ops[first->pc].run;
    const auto last = std::partition(first, groups.end(),
                                     [&](const Group& group) { return ops[group.pc].run == kind; });
    run_as_one(warp, {&*first, static_cast<size_t>(last - first)});
    first = last;
  }
}

}  // namespace warpmark::vgpu
