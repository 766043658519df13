#include "gpu/vgpu/run/access.hpp"

#include <fmt/format.h>

#include <utility>

#include "gpu/vgpu/run/faults.hpp"
#include "gpu/vgpu/run/lane_access.hpp"
#include "gpu/vgpu/run/movers.hpp"
#include "gpu/vgpu/run/shared_places.hpp"
#include "gpu/vgpu/versions.hpp"

namespace warpmark::vgpu {
namespace {

/// Returns whether the warps from `first` up to `end` all have the pattern.
template <class Address>
bool all_follow(const Warp* first, const Warp* end, Slot slot, const Deltas& deltas, Mask active) {
  std::array<Address, kLanes> strays{};
  for (const Warp* warp = first; warp != end; warp = warp->follower) {
    const Address* const addresses = warp->lanes<Address>(slot);
    const Address lead = addresses[first_lane(active)];
    WARPMARK_INDEPENDENT_LANES
    for (unsigned lane = 0; lane < kLanes; ++lane)
      strays[lane] |= (addresses[lane] - lead) ^ static_cast<Address>(deltas[lane]);
  }
  return (lanes_where([&](unsigned lane) { return strays[lane] != 0; }) & active) == 0;
}

/// Returns null if the lanes lie too far apart to have a pattern.
template <class Address>
Pattern* find_pattern(const Address* addresses, Mask active, uint8_t bytes) {
  const Address lead = addresses[first_lane(active)];
  Deltas deltas;
  Address too_far = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const Address delta =
        (addresses[lane] - lead) & -static_cast<Address>((active & kLaneBits[lane]) != 0);
    deltas[lane] = static_cast<int32_t>(delta);
    too_far |= (delta + (Address{1} << kStretchBits)) >> (kStretchBits + 1);
  }
  return too_far == 0 ? &Pattern::find(deltas, active, bytes) : nullptr;
}

/// Returns the block that owns the shared memory, or the warp's own for a region. Returns null if
/// the lanes do not lie within one array.
WARPMARK_WIDEST Block* find_route(Warp& warp, const Op& op, Mask active, Route& route) {
  route.lanes = 0;
  if (op.space == ptx::Space::Local || op.space == ptx::Space::Param) return nullptr;
  const uint64_t address = address_of(warp, op, first_lane(active));
  const uint64_t window = op.space == ptx::Space::Shared ? 0 : kSharedWindow;
  Block* owner = warp.block;
  uint64_t start = 0;
  uint64_t bytes = 0;
  if (op.space == ptx::Space::Shared ||
      (op.space == ptx::Space::Generic && address - window < kWindowBytes)) {
    const SharedPlace place = shared_place_of(warp, address - window);
    if (!place.array) return nullptr;
    route.footprint = nullptr;
    route.origin = window + place.origin;
    start = route.origin + place.array->offset;
    bytes = place.array_bytes;
    owner = place.owner;
  } else {
    if (!route.footprint || !route.footprint->region.holds(address))
      route.footprint = find_footprint(*warp.worker, address);
    if (!route.footprint) return nullptr;
    start = route.origin = route.footprint->region.address;
    bytes = route.footprint->region.bytes;
  }
  Pattern* const pattern = op.narrow_address
                               ? find_pattern(warp.lanes<uint32_t>(op.slots[0]), active, op.bytes)
                               : find_pattern(warp.lanes<uint64_t>(op.slots[0]), active, op.bytes);
  if (!pattern || !pattern->aligned || (address & (op.bytes - 1)) != 0 ||
      std::cmp_greater(pattern->end - pattern->begin, bytes))
    return nullptr;
  route.pattern = pattern;
  route.pattern_id = pattern->id;
  route.lowest = start - pattern->begin;
  route.room = bytes - (pattern->end - pattern->begin);
  return address - route.lowest <= route.room ? owner : nullptr;
}

/// A loop's next trip and a grid's next block lie further off than the CPU's own prefetcher
/// follows.
void prefetch_ahead(const Warp& warp, OpState& state, const std::byte* data) {
  constexpr uint64_t kTripsAhead = 4;
  const Pattern& pattern = *state.route.pattern;
  const auto address = reinterpret_cast<uint64_t>(data);
  if (warp.first_thread == 0) state.step = address - std::exchange(state.last_address, address);
  const auto fetch = [&](int64_t offset) {
    __builtin_prefetch(std::bit_cast<const void*>(address + state.step * kTripsAhead + offset), 0,
                       2);
  };
  if (pattern.layout == Pattern::Rows16) {
    fetch(0);
    fetch(pattern.deltas[kLanes / 2]);
  }
  for (int64_t line = 0; pattern.layout == Pattern::Rows32 && line < pattern.end; line += 64)
    fetch(line);
}

/// A tally sums requests of one pattern, so that a gang updates the operation's counts only once.
struct Tally {
  uint64_t requests = 0;
  /// These are the passes and conflicts of shared memory, or the sectors and lines of a region.
  uint64_t pieces = 0;
  uint64_t rest = 0;
  Extent addresses;

  void add(bool is_shared, uint64_t address, Pattern::Counts cost) {
    ++requests;
    pieces += is_shared ? cost.passes : cost.sectors;
    rest += is_shared ? cost.conflicts : cost.cache_lines;
    if (!is_shared)
      addresses = {std::min(addresses.begin, address), std::max(addresses.end, address)};
  }

  void enter(bool is_shared, const Op& op, OpState& state) const {
    OpCounts& counts = state.counts;
    const Pattern& pattern = *state.route.pattern;
    if (is_shared) {
      counts.shared_requests += requests;
      counts.shared_passes += pieces;
      counts.bank_conflicts += rest;
      return;
    }
    if (requests == 0) return;
    state.route.footprint->include(op.access, addresses.begin + pattern.begin,
                                   addresses.end + pattern.end);
    if (op.space == ptx::Space::Const) {
      counts.constant_passes += requests * pattern.distinct;
      return;
    }
    counts.global_requests += requests;
    counts.sectors += pieces;
    counts.ideal_sectors += requests * pattern.ideal_sectors;
    counts.cache_lines += rest;
    counts.cache_passes += requests * pattern.cache_passes;
  }
};

[[gnu::noinline]] void sample(Warp& warp, const Op& op, const Request& request, Pattern& pattern) {
  const uint64_t waste = request.region
                             ? pattern.in_global(request.offset).sectors - pattern.ideal_sectors
                             : pattern.in_shared(request.offset).conflicts;
  warp.block->is_sampled = warp.worker->samples.observe(warp, op, request, waste);
}

/// Passes the request to the samples and the observers.
[[gnu::noinline]] void announce(Warp& warp, const Op& op, const Block& owner, uint64_t address,
                                std::byte* data) {
  const OpState& state = warp.states[op.index];
  const Route& route = state.route;
  const Request request{route.footprint ? &route.footprint->region : nullptr, &owner,
                        address - route.origin, data, route.pattern};
  if (warp.block->is_sampled && op.space != ptx::Space::Const)
    sample(warp, op, request, *route.pattern);
  for (const unsigned observer : LanesOf{state.observers})
    warp.worker->observers[observer]->on_access(warp, op, request);
}

void check_remote(Warp& warp, const Op& op, unsigned lane, const Block& owner) {
  ++warp.states[op.index].counts.remote_requests;
  // Libraries signal the last free slots of a pipeline to blocks that no longer need them.
  const AccessNotes& notes = warp.kernel().notes[op.index].access;
  if (owner.live_threads > 0 || notes.async == AccessNotes::Arrives) return;
  const auto action = [&] {
    return fmt::format("{} in the shared memory of the block of rank {}, which had ended",
                       name_access(op), owner.rank);
  };
  record_fault(warp, op, lane, trace::Fault::DataRace, action,
               "A block's shared memory is gone when the block ends. Call cluster.sync() after the "
               "last access to another block's.");
}

[[gnu::noinline]] void access_anew(Warp& warp, const Op& op, Mask active) {
  const Movers& movers = *warp.kernel().notes[op.index].movers;
  if (op.polls) warp.slice_end -= std::min(warp.slice_end, kPollCost);
  Route& route = warp.states[op.index].route;
  std::byte* const data = request_together(warp, op, active);
  if (!data) {
    LanePointers pointers;
    resolve_lanes(warp, op, active, pointers);
    return movers.each_lane(warp, op, active, pointers);
  }
  route.move = movers.by_layout[route.pattern->layout];
  // The tag of a rank means another block for the next warp that comes along.
  const bool is_own = route.footprint || OnChipArray::index_at(route.origin % kWindowBytes) <
                                             warp.kernel().shared_arrays.size();
  if (is_own && !op.polls) route.lanes = active;
  route.move(warp, op, data, *route.pattern);
}

/// Serves the warps before `end`, which have the route's pattern, for as long as they are within
/// its bounds. Returns the first that it has not served.
template <class Address, bool kIsShared, class Move>
Warp* follow_route(Warp* warp, const Warp* end, const Op& op, Mask active, Move move) {
  OpState& state = warp->states[op.index];
  // Copies cannot be changed by the moves, so they stay in the CPU's registers.
  const Route route = state.route;
  const Op own = op;
  Block& block = *warp->block;
  std::byte* const memory = kIsShared ? block.shared.data() : route.footprint->region.data;
  const bool is_watched =
      block.is_sampled || (state.observers & ~(kIsShared ? block.done_with_shared : 0)) != 0;
  Tally tally;
  for (; warp != end; warp = warp->follower) {
    const Address lead = warp->lanes<Address>(own.slots[0])[first_lane(active)];
    const uint64_t address = static_cast<Address>(lead + own.immediate);
    const Pattern::Counts cost = route.pattern->counted(address % (kIsShared ? 4 : kLineBytes));
    if (address - route.lowest > route.room || (address & (own.bytes - 1)) != 0 ||
        (kIsShared ? cost.passes : cost.sectors) == 0) [[unlikely]]
      break;
    tally.add(kIsShared, address, cost);
    std::byte* const data = memory + (address - route.origin);
    if (!kIsShared) prefetch_ahead(*warp, state, data);
    if (is_watched) announce(*warp, op, block, address, data);
    move(*warp, own, data, *route.pattern);
  }
  tally.enter(kIsShared, op, state);
  return warp;
}

template <Mover kMover>
inline constexpr auto kInlined = [](Warp& warp, const Op& op, std::byte* data,
                                    const Pattern& pattern) { kMover(warp, op, data, pattern); };

/// Most requests move a word for each lane, and are spared the call of their mover.
enum class Words { Unknown, Loaded, Stored };

template <class Address, bool kIsShared, Words kWords>
Warp* follow_with_mover(Warp* warp, const Warp* end, const Op& op, Mask active,
                        const Route& route) {
  constexpr AccessKind kKind = kWords == Words::Loaded ? AccessKind::Load : AccessKind::Store;
  const Pattern::Layout layout = route.pattern->layout;
  if (kWords != Words::Unknown && layout == Pattern::Rows32)
    return follow_route<Address, kIsShared>(warp, end, op, kAllLanes,
                                            kInlined<move_rows<kKind, uint32_t, 1, 32, 1>>);
  if (kWords != Words::Unknown && layout == Pattern::Rows16)
    return follow_route<Address, kIsShared>(warp, end, op, kAllLanes,
                                            kInlined<move_rows<kKind, uint32_t, 1, 16, 1>>);
  if (kWords == Words::Loaded && layout == Pattern::Same16)
    return follow_route<Address, kIsShared>(warp, end, op, kAllLanes,
                                            kInlined<move_rows<kKind, uint32_t, 1, 16, 0>>);
  return follow_route<Address, kIsShared>(
      warp, end, op, active,
      [&op, move = route.move](Warp& of, const Op& /*own*/, std::byte* data,
                               const Pattern& pattern) { move(of, op, data, pattern); });
}

template <class Address, Words kWords>
void access(Warp& first, const Op& op, Mask active) {
  const Route& route = first.states[op.index].route;
  for (Warp* warp = &first; warp;) {
    const auto follows_up_to = [&](const Warp* end) {
      return route.lanes == active && route.pattern->id == route.pattern_id &&
             all_follow<Address>(warp, end, op.slots[0], route.pattern->deltas, active);
    };
    const bool all_do = warp == &first && warp->follower && follows_up_to(nullptr);
    const Warp* const end = all_do ? nullptr : warp->follower;
    if (all_do || follows_up_to(end)) {
      if (!route.footprint) {
        warp = follow_with_mover < Address, true,
        sizeof(Address) == 4 ? kWords : Words::Unknown > (warp, end, op, active, route);
      } else if constexpr (sizeof(Address) == 8) {
        warp = follow_with_mover<Address, false, kWords>(warp, end, op, active, route);
      }
      if (warp == end) continue;
    }
    access_anew(*warp, op, active);
    warp = warp->follower;
  }
}

template <class Address>
Handler handler_for(const Op& op) {
  if (op.bytes != sizeof(uint32_t) || op.elements != 1 || op.access == AccessKind::Atomic)
    return Versions<access<Address, Words::Unknown>>::widest();
  return op.access == AccessKind::Load ? Versions<access<Address, Words::Loaded>>::widest()
                                       : Versions<access<Address, Words::Stored>>::widest();
}

}  // namespace

Handler access_handler(const Op& op) {
  return op.narrow_address ? handler_for<uint32_t>(op) : handler_for<uint64_t>(op);
}

Footprint* find_footprint(Worker& worker, uint64_t address) {
  const Region* region = worker.memory->find(address);
  if (!region) return nullptr;
  const auto [entry, is_new] = worker.footprints.try_emplace(region->index);
  if (is_new) entry->second.region = *region;
  return &entry->second;
}

std::byte* request_together(Warp& warp, const Op& op, Mask active) {
  OpState& state = warp.states[op.index];
  Block* const owner = find_route(warp, op, active, state.route);
  if (!owner) return nullptr;
  if (owner != warp.block) check_remote(warp, op, first_lane(active), *owner);
  const uint64_t address = address_of(warp, op, first_lane(active));
  Pattern& pattern = *state.route.pattern;
  const bool is_shared = !state.route.footprint;
  Tally tally;
  tally.add(is_shared, address,
            is_shared ? pattern.in_shared(address) : pattern.in_global(address));
  tally.enter(is_shared, op, state);
  std::byte* const data = (is_shared ? owner->shared.data() : state.route.footprint->region.data) +
                          (address - state.route.origin);
  if (state.observers != 0 || warp.block->is_sampled) announce(warp, op, *owner, address, data);
  return data;
}

}  // namespace warpmark::vgpu
