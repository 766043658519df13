#include "gpu/vgpu/run/access.hpp"

#include <fmt/format.h>

#include <utility>

#include "gpu/vgpu/run/faults.hpp"
#include "gpu/vgpu/run/lane_access.hpp"
#include "gpu/vgpu/run/shared_places.hpp"
#include "gpu/vgpu/versions.hpp"

namespace warpmark::vgpu {
namespace {

/// Returns whether so many warps all have the pattern.
template <class Address>
bool all_follow(Cursor<const Address> addresses, uint32_t warps, const Pattern& pattern) {
  const unsigned lead_lane = first_lane(pattern.lanes);
  std::array<Address, kLanes> strays{};
  for (; warps > 0; --warps, addresses.advance()) {
    const Address lead = addresses.get()[lead_lane];
    WARPMARK_INDEPENDENT_LANES
    for (unsigned lane = 0; lane < kLanes; ++lane)
      strays[lane] |= (addresses.get()[lane] - lead) ^ static_cast<Address>(pattern.deltas[lane]);
  }
  return (lanes_where([&](unsigned lane) { return strays[lane] != 0; }) & pattern.lanes) == 0;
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
  route.last.warps = 0;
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
void prefetch_ahead(const Warp& first, OpState& state, const Request& request) {
  constexpr uint64_t kTripsAhead = 4;
  constexpr uint64_t kCachedBytes = 1 << 20;
  const Pattern& pattern = *request.pattern;
  if (request.region->bytes <= kCachedBytes) return;
  const auto address = reinterpret_cast<uint64_t>(request.data);
  if (first.first_thread == 0) state.step = address - std::exchange(state.last_address, address);
  for (int64_t warp = 0; warp < request.warps; ++warp) {
    const uint64_t ahead = address + state.step * kTripsAhead + warp * request.step;
    const auto fetch = [&](int64_t offset) {
      __builtin_prefetch(std::bit_cast<const void*>(ahead + offset), 0, 2);
    };
    if (pattern.layout == Pattern::Rows16) {
      fetch(0);
      fetch(pattern.deltas[kLanes / 2]);
    }
    for (int64_t line = 0; pattern.layout == Pattern::Rows32 && line < pattern.end; line += 64)
      fetch(line);
  }
}

void add_costs(const Route& route, Series& series) {
  const bool is_shared = !route.footprint;
  const bool are_alike = (series.step & (is_shared ? 3 : kLineBytes - 1)) == 0;
  const uint32_t times = are_alike ? series.warps : 1;
  for (int64_t warp = 0; warp < series.warps; warp += times) {
    const uint64_t address = series.address + warp * series.step;
    if (is_shared) {
      const auto [passes, conflicts] = route.pattern->in_shared(address);
      series.pieces += times * passes;
      series.rest += times * conflicts;
    } else {
      const auto [sectors, lines] = route.pattern->in_global(address);
      series.pieces += times * sectors;
      series.rest += times * lines;
    }
  }
}

void count(const Op& op, const Series& series, OpState& state) {
  OpCounts& counts = state.counts;
  const Pattern& pattern = *state.route.pattern;
  const uint64_t requests = series.warps;
  if (!state.route.footprint) {
    counts.shared_requests += requests;
    counts.shared_passes += series.pieces;
    counts.bank_conflicts += series.rest;
    return;
  }
  const uint64_t last = series.address + (requests - 1) * series.step;
  state.route.footprint->include(op.access, std::min(series.address, last) + pattern.begin,
                                 std::max(series.address, last) + pattern.end);
  if (op.space == ptx::Space::Const) {
    counts.constant_passes += requests * pattern.distinct;
    return;
  }
  counts.global_requests += requests;
  counts.sectors += series.pieces;
  counts.ideal_sectors += requests * pattern.ideal_sectors;
  counts.cache_lines += series.rest;
  counts.cache_passes += requests * pattern.cache_passes;
}

[[gnu::noinline]] void sample(Warp& warp, const Op& op, const Request& request, Pattern& pattern) {
  const uint64_t waste = request.region
                             ? pattern.in_global(request.offset).sectors - pattern.ideal_sectors
                             : pattern.in_shared(request.offset).conflicts;
  warp.block->is_sampled = warp.worker->samples.observe(warp, op, request, waste);
}

Mask observers_of(const OpState& state, const Block& block) {
  return state.observers & ~(state.route.footprint ? 0 : block.done_with_shared);
}

/// Counts the series, and shows it to the samples and the observers.
Request submit(Warp& first, const Op& op, Block& owner, const Series& series) {
  OpState& state = first.states[op.index];
  const Route& route = state.route;
  count(op, series, state);
  const Region* const region = route.footprint ? &route.footprint->region : nullptr;
  const uint64_t offset = series.address - route.origin;
  const Request request{region,        &owner,
                        offset,        (region ? region->data : owner.shared.data()) + offset,
                        route.pattern, series.warps,
                        series.step};
  if (region) prefetch_ahead(first, state, request);
  if (first.block->is_sampled && op.space != ptx::Space::Const)
    sample(first, op, request, *route.pattern);
  for (const unsigned observer : LanesOf{observers_of(state, owner)})
    first.worker->observers[observer]->on_access(first, op, request);
  return request;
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
  const Request request = request_together(warp, op, active);
  if (!request.data) {
    LanePointers pointers;
    resolve_lanes(warp, op, active, pointers);
    return movers.each_lane(warp, op, active, pointers);
  }
  route.move = movers.by_layout[route.pattern->layout];
  // The tag of a rank means another block for the next warp that comes along.
  const bool is_own = route.footprint || OnChipArray::index_at(route.origin % kWindowBytes) <
                                             warp.kernel().shared_arrays.size();
  if (is_own && !op.polls) route.lanes = active;
  route.move(warp, op, request);
}

/// Returns the longest series from `first` on that the route serves, which may have no warps.
template <class Address>
Series find_series(const Warp& first, uint32_t most, const Op& op, const OpState& state) {
  const Route& route = state.route;
  const Pattern& pattern = *route.pattern;
  const Cursor<const Address> addresses(first, op.slots[0]);
  const auto lead = [&](size_t warp) { return addresses.get(warp)[first_lane(route.lanes)]; };
  const auto is_within = [&](uint64_t address) { return address - route.lowest <= route.room; };
  const unsigned last_lane = std::bit_width(route.lanes) - 1;
  Series series{first.first_thread, 1, static_cast<Address>(lead(0) + op.immediate)};
  if (addresses.get()[last_lane] - lead(0) != static_cast<Address>(pattern.deltas[last_lane]) ||
      !is_within(series.address) || (series.address & (op.bytes - 1)) != 0)
    return {};
  if (most > 1) {
    const int64_t step = static_cast<int32_t>(lead(1) - lead(0));
    const bool overlaps =
        op.access != AccessKind::Load && std::abs(step) < pattern.end - pattern.begin;
    uint32_t warps = 1;
    while (warps < most && lead(warps) == static_cast<Address>(lead(0) + warps * step)) ++warps;
    if (warps > 1 && is_within(series.address + (warps - 1) * step) &&
        (step & (op.bytes - 1)) == 0 && !(overlaps && state.observers != 0) &&
        all_follow(addresses, warps, pattern)) {
      series.warps = warps;
      series.step = static_cast<int32_t>(step);
    }
  }
  if (series.warps == 1 && !all_follow(addresses, 1, pattern)) return {};
  add_costs(route, series);
  return series;
}

/// Returns how many warps the route has served.
template <class Address>
uint32_t follow_route(Warp& first, uint32_t most, const Op& op, Mask active) {
  OpState& state = first.states[op.index];
  Route& route = state.route;
  if (route.lanes != active || route.pattern->id != route.pattern_id) return 0;
  Series& series = route.last;
  if (!op.has_fixed_address || series.warps != most || series.first_thread != first.first_thread)
    series = find_series<Address>(first, most, op, state);
  if (series.warps > 0) route.move(first, op, submit(first, op, *first.block, series));
  return series.warps;
}

template <class Address>
void access(Warp& first, const Op& op, Mask active) {
  for (std::span warps(&first, first.gang_size); !warps.empty();) {
    const uint32_t served =
        follow_route<Address>(warps[0], static_cast<uint32_t>(warps.size()), op, active);
    if (served == 0) access_anew(warps[0], op, active);
    warps = warps.subspan(std::max(served, 1U));
  }
}

}  // namespace

Handler access_handler(const Op& op) {
  return op.narrow_address ? Versions<access<uint32_t>>::widest()
                           : Versions<access<uint64_t>>::widest();
}

Footprint* find_footprint(Worker& worker, uint64_t address) {
  const Region* region = worker.memory->find(address);
  if (!region) return nullptr;
  const auto [entry, is_new] = worker.footprints.try_emplace(region->index);
  if (is_new) entry->second.region = *region;
  return &entry->second;
}

Request request_together(Warp& warp, const Op& op, Mask active) {
  Route& route = warp.states[op.index].route;
  Block* const owner = find_route(warp, op, active, route);
  if (!owner) return {};
  if (owner != warp.block) check_remote(warp, op, first_lane(active), *owner);
  Series series{warp.first_thread, 1, address_of(warp, op, first_lane(active))};
  add_costs(route, series);
  return submit(warp, op, *owner, series);
}

}  // namespace warpmark::vgpu
