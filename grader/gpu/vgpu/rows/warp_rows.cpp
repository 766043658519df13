#include <algorithm>
#include <functional>

#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/rows/shuffle.hpp"
#include "gpu/vgpu/run/faults.hpp"

// The slots of a collective operation hold its result, a predicate result, then the arguments.
namespace warpmark::vgpu {
namespace {

Mask partners(const Warp& warp, const Op& op, Mask active, unsigned lane) {
  return warp.lanes<Mask>(op.slots[kMembersSlot])[lane] & active;
}

/// Gathers all results before it stores one, since a result may replace an argument.
template <class Compute>
void write_results(Warp& warp, const Op& op, Mask active, Compute compute) {
  Mask flags = 0;
  for (const unsigned lane : LanesOf{active}) {
    const std::pair<u32, bool> result = compute(lane);
    warp.lanes<u32>(kScratchSlot)[lane] = result.first;
    if (result.second) flags |= lane_bit(lane);
  }
  keep_active_lanes(warp, op.slots[0], active, sizeof(u32));
  warp.set_predicate(op.slots[1], flags, active);
}

template <Shuffle kMode>
WARPMARK_WIDEST void shuffle(Warp& warp, const Op& op, Mask active) {
  const Mask alive = warp.alive;
  const u32* const values = warp.lanes<u32>(op.slots[2]);
  const u32* const operands = warp.lanes<u32>(op.slots[3]);
  const u32* const limits = warp.lanes<u32>(op.slots[4]);
  const auto source_of = [=](unsigned lane) {
    return shuffle_source(kMode, operands[lane], limits[lane], lane);
  };
  const Mask valid = lanes_where([=](unsigned lane) { return source_of(lane).second; });
  std::array<u32, kLanes> offered;
  std::array<u32, kLanes> sources;
  WARPMARK_VECTOR_LOOP
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    // Hardware gives 0 for a thread that does not exist.
    offered[lane] = values[lane] & all_or_none((alive & kLaneBits[lane]) != 0);
    sources[lane] = source_of(lane).first;
  }
  write_lanes<u32>(warp, op.slots[0], active,
                   [&](unsigned lane) { return offered[sources[lane]]; });
  warp.set_predicate(op.slots[1], valid, active);
}

template <class Decide>
void vote(Warp& warp, const Op& op, Mask active) {
  write_results(warp, op, active, [&](unsigned lane) {
    const Mask voters = partners(warp, op, active, lane);
    const Mask ayes = warp.predicate(op.slots[2]) & voters;
    return std::pair(ayes, Decide{}(ayes, voters));
  });
}

template <class T, bool kAll>
void match(Warp& warp, const Op& op, Mask active) {
  const T* values = warp.lanes<T>(op.slots[2]);
  write_results(warp, op, active, [&](unsigned lane) {
    const Mask others = partners(warp, op, active, lane);
    Mask same = 0;
    for (const unsigned other : LanesOf{others})
      same |= values[other] == values[lane] ? lane_bit(other) : 0;
    return std::pair(kAll && same != others ? 0 : same, same == others);
  });
}

template <class T, class Combine>
void reduce(Warp& warp, const Op& op, Mask active) {
  const T* values = warp.lanes<T>(op.slots[2]);
  write_results(warp, op, active, [&](unsigned lane) {
    T total = values[lane];
    for (const unsigned other : LanesOf{partners(warp, op, active, lane) & ~lane_bit(lane)})
      total = Combine{}(total, values[other]);
    return std::pair(static_cast<u32>(total), false);
  });
}

void elect(Warp& warp, const Op& op, Mask active) {
  write_results(warp, op, active, [&](unsigned lane) {
    const u32 leader = first_lane(partners(warp, op, active, lane));
    return std::pair(leader, leader == lane);
  });
}

template <class Decide>
void barrier_result(Warp& warp, const Op& op, Mask active) {
  write_results(warp, op, active, [&](unsigned lane) {
    const auto& barriers = warp.block->barriers;
    const Barrier& barrier = barriers[warp.lanes<u32>(op.slots[2])[lane] % kNamedBarriers];
    return std::pair(barrier.last_votes, Decide{}(barrier.last_votes, barrier.last_arrived));
  });
}

void active_mask(Warp& warp, const Op& op, Mask active) {
  write_lanes<u32>(warp, op.slots[0], active, [=](unsigned) { return active; });
}

/// The immediate is the number of ticks that one operation takes.
void read_clock(Warp& warp, const Op& op, Mask active) {
  write_lanes<u64>(warp, op.slots[0], active, [&](unsigned) {
    return (warp.executed + warp.slept / kNanosecondsPerOperation) * op.immediate;
  });
}

void sleep(Warp& warp, const Op& op, Mask active) {
  constexpr u32 kLongestSleep = 1'000'000;
  warp.slept += std::min(warp.lanes<u32>(op.slots[0])[first_lane(active)], kLongestSleep);
}

void trap(Warp& warp, const Op& op, Mask active) {
  abort_kernel(warp, op, first_lane(active), trace::Fault::Trap, "ran into a trap instruction");
}

void nothing(Warp& /*warp*/, const Op& /*op*/, Mask /*active*/) {}

}  // namespace

void add_warp_rows(RowTable& table) {
  const auto add = [&](std::string_view key, Handler run,
                       std::initializer_list<ptx::Type> operands) {
    add_row(table, key, "", run, operands, Unit::Integer);
  };
  constexpr ptx::Type word = type_of<u32>();
  constexpr ptx::Type flag = type_of<bool>();
  using All = decltype([](Mask ayes, Mask voters) { return ayes == voters; });
  using Any = decltype([](Mask ayes, Mask) { return ayes != 0; });
  using Uniform = decltype([](Mask ayes, Mask voters) { return ayes == voters || ayes == 0; });
  using Least = decltype([](auto a, auto b) { return std::min(a, b); });
  using Most = decltype([](auto a, auto b) { return std::max(a, b); });
  add("shfl.up.b32", shuffle<Shuffle::Up>, {word, word, word, word});
  add("shfl.down.b32", shuffle<Shuffle::Down>, {word, word, word, word});
  add("shfl.bfly.b32", shuffle<Shuffle::Butterfly>, {word, word, word, word});
  add("shfl.idx.b32", shuffle<Shuffle::Index>, {word, word, word, word});
  add("vote.all.pred", vote<All>, {flag, flag});
  add("vote.any.pred", vote<Any>, {flag, flag});
  add("vote.uni.pred", vote<Uniform>, {flag, flag});
  add("vote.ballot.b32", vote<Any>, {word, flag});
  add("match.any.b32", match<u32, false>, {word, word});
  add("match.all.b32", match<u32, true>, {word, word});
  add("match.any.b64", match<u64, false>, {word, type_of<u64>()});
  add("match.all.b64", match<u64, true>, {word, type_of<u64>()});
  add("redux.add.u32", reduce<u32, std::plus<>>, {word, word});
  add("redux.add.s32", reduce<u32, std::plus<>>, {word, word});
  add("redux.min.u32", reduce<u32, Least>, {word, word});
  add("redux.min.s32", reduce<s32, Least>, {word, word});
  add("redux.max.u32", reduce<u32, Most>, {word, word});
  add("redux.max.s32", reduce<s32, Most>, {word, word});
  add("redux.and.b32", reduce<u32, std::bit_and<>>, {word, word});
  add("redux.or.b32", reduce<u32, std::bit_or<>>, {word, word});
  add("redux.xor.b32", reduce<u32, std::bit_xor<>>, {word, word});
  add("elect", elect, {word});
  add("_barrier.popc.u32", barrier_result<Any>, {word});
  add("_barrier.and.pred", barrier_result<All>, {flag});
  add("_barrier.or.pred", barrier_result<Any>, {flag});
  add("activemask.b32", active_mask, {word});
  add("_clock", read_clock, {});
  add("trap", trap, {});
  add("_sleep", sleep, {});
  add("brkpt", trap, {});
  add("_nothing", nothing, {});
}

}  // namespace warpmark::vgpu
