#include <algorithm>
#include <cstring>

#include "gpu/vgpu/rows/comparisons.hpp"
#include "gpu/vgpu/rows/half.hpp"
#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/rows/mbarrier.hpp"
#include "gpu/vgpu/run/access.hpp"
#include "gpu/vgpu/run/movers.hpp"

// An atomic's slots hold the address, the result and then the arguments.
namespace warpmark::vgpu {
namespace {

template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, u64, std::conditional_t<sizeof(T) == 4, u32, u16>>;

template <AccessKind kKind, class T, unsigned kCount>
void move_lanes(Warp& warp, const Op& op, Mask active, const LanePointers& pointers) {
  const LaneMover<kKind, T, kCount> mover(warp, op);
  for (const unsigned lane : LanesOf{active}) mover.move(lane, pointers[lane]);
}

template <AccessKind kKind, class T, unsigned kCount>
Movers movers_of() {
  Movers movers{.each_lane = move_lanes<kKind, T, kCount>};
  movers.by_layout.fill(move_scattered<kKind, T, kCount>);
  if constexpr (sizeof(T) >= 4 || kCount == 1) {
    movers.by_layout[Pattern::Rows32] = Versions<move_rows<kKind, T, kCount, 32, 1>>::widest();
    movers.by_layout[Pattern::Rows16] = Versions<move_rows<kKind, T, kCount, 16, 1>>::widest();
    movers.by_layout[Pattern::Rows8] = Versions<move_rows<kKind, T, kCount, 8, 1>>::widest();
  }
  if constexpr (sizeof(T) >= 4 && kKind == AccessKind::Load) {
    movers.by_layout[Pattern::Same16] = Versions<move_rows<kKind, T, kCount, 16, 0>>::widest();
    movers.by_layout[Pattern::Same8] = Versions<move_rows<kKind, T, kCount, 8, 0>>::widest();
  }
  return movers;
}

/// The decoder has checked the offset.
template <class T>
void load_parameter(Warp& warp, const Op& op, Mask active) {
  const T value =
      read_bytes<T>(std::bit_cast<const std::byte*>(warp.grid().parameters.data()) + op.immediate);
  write_lanes<T>(warp, op.slots[0], active, [=](unsigned) { return value; });
}

template <AccessKind kKind, class T, unsigned kCount>
void add_transfer(RowTable& table, std::string_view type) {
  const std::string key = (kKind == AccessKind::Load ? "_load.v" : "_store.v") +
                          std::to_string(kCount) + std::string(type);
  static const Movers kMovers = movers_of<kKind, T, kCount>();
  table[key] = {.unit = Unit::Memory, .movers = &kMovers};
}

template <class T>
void add_transfers(RowTable& table) {
  const auto add_vectors = [&]<unsigned... kCounts>(std::integer_sequence<unsigned, kCounts...>) {
    (add_transfer<AccessKind::Load, T, kCounts>(table, suffix<T>()), ...);
    (add_transfer<AccessKind::Store, std::make_unsigned_t<T>, kCounts>(table, suffix<T>()), ...);
  };
  add_vectors(std::integer_sequence<unsigned, 1, 2, 4>());
  add_row(table, "_parameter", suffix<T>(), load_parameter<T>, {}, Unit::Free);
}

/// A float atomic flushes subnormals to zero in global memory, but not in shared memory.
template <class T, class Update>
T updated(T old, T first, T second, bool in_shared) {
  if constexpr (std::is_same_v<T, float>) {
    if (!in_shared) return flushed(flushed(old) + flushed(first));
  }
  return static_cast<T>(Update{}(old, first, second));
}

template <class T, class Update>
void apply_deferred(const DeferredAtomic& atomic) {
  const auto fresh = updated<T, Update>(
      read_bytes<T>(atomic.place), read_bytes<T>(std::bit_cast<const std::byte*>(&atomic.first)),
      read_bytes<T>(std::bit_cast<const std::byte*>(&atomic.second)), false);
  std::memcpy(atomic.place, &fresh, sizeof fresh);
}

/// Only one host thread at a time updates global memory, so plain updates are atomic.
template <class T, class Update, class Place>
void update_lanes(Warp& warp, const Op& op, Mask active, Place place_of) {
  Worker& worker = *warp.worker;
  const Argument<T> first(warp, op.slots[2]);
  const Argument<T> second(warp, op.slots[3]);
  Stored<T>* const results = warp.lanes<Stored<T>>(op.slots[1]);
  const bool is_shared = op.space == ptx::Space::Shared;
  const bool defers = !is_shared && worker.defers_atomics();
  bool changes = defers;
  const auto update = [&](unsigned lane, std::byte* place, bool in_shared) {
    const T old = read_bytes<T>(place);
    const T fresh = updated<T, Update>(old, first[lane], second[lane], in_shared);
    changes |= fresh != old;
    std::memcpy(place, &fresh, sizeof fresh);
    results[lane] = old;
  };
  for_each_lane(is_shared ? active : 0, [&](unsigned lane) { update(lane, place_of(lane), true); });
  for (const unsigned lane : LanesOf{is_shared ? 0 : active}) {
    std::byte* const place = place_of(lane);
    const bool in_shared = warp.block->holds(place);
    if (defers && !in_shared) {
      worker.deferred.push_back({apply_deferred<T, Update>, place,
                                 std::bit_cast<Bits<T>>(first[lane]),
                                 std::bit_cast<Bits<T>>(second[lane])});
    } else {
      update(lane, place, in_shared);
    }
  }
  ++worker.slow_operations;
  if (changes) ++worker.progress;
}

template <class T, class Update>
void add_atomic(RowTable& table, std::string_view stem, std::string_view type, Update /*update*/) {
  static constexpr Movers kMovers = [] {
    Movers movers{
        .each_lane = [](Warp& of, const Op& by, Mask lanes, const LanePointers& pointers) {
          update_lanes<T, Update>(of, by, lanes, [&](unsigned lane) { return pointers[lane]; });
        }};
    movers.by_layout.fill([](Warp& first, const Op& by, const Request& request) {
      const Pattern& pattern = *request.pattern;
      for_each_warp(first, request, [&](Warp& of, const Request& own) {
        of.states[by.index].counts.collisions += pattern.collisions - 1;
        of.worker->hotspots.count(of, by, own.data, pattern);
        update_lanes<T, Update>(of, by, pattern.lanes, [&, data = own.data](unsigned lane) {
          return data + pattern.deltas[lane];
        });
      });
    });
    return movers;
  }();
  table[std::string(stem).append(type)] = {nullptr, {type_of<T>()}, Unit::Memory, &kMovers};
}

template <class U>
void add_atomics(RowTable& table) {
  using S = std::make_signed_t<U>;
  const auto least = [](auto old, auto a, auto) { return std::min(old, a); };
  const auto most = [](auto old, auto a, auto) { return std::max(old, a); };
  for (const auto type : {suffix<U>(), suffix<S>()})
    add_atomic<U>(table, "atom.add", type, [](U old, U a, U) { return old + a; });
  add_atomic<U>(table, "atom.min", suffix<U>(), least);
  add_atomic<S>(table, "atom.min", suffix<S>(), least);
  add_atomic<U>(table, "atom.max", suffix<U>(), most);
  add_atomic<S>(table, "atom.max", suffix<S>(), most);
  add_atomic<U>(table, "atom.inc", suffix<U>(),
                [](U old, U limit, U) { return old >= limit ? 0 : old + 1; });
  add_atomic<U>(table, "atom.dec", suffix<U>(),
                [](U old, U limit, U) { return old == 0 || old > limit ? limit : old - 1; });
  add_atomic<U>(table, "atom.and", suffix<U>(true), [](U old, U a, U) { return old & a; });
  add_atomic<U>(table, "atom.or", suffix<U>(true), [](U old, U a, U) { return old | a; });
  add_atomic<U>(table, "atom.xor", suffix<U>(true), [](U old, U a, U) { return old ^ a; });
  add_atomic<U>(table, "atom.exch", suffix<U>(true), [](U, U a, U) { return a; });
  add_atomic<U>(table, "atom.cas", suffix<U>(true),
                [](U old, U expected, U fresh) { return old == expected ? fresh : old; });
}

template <int kFormat>
u32 sum_of_halves(u32 a, u32 b) {
  return narrow_to_half(fused_for_half(widen_half(u16(a), kFormat), 1, widen_half(u16(b), kFormat)),
                        kFormat);
}

template <int kFormat>
void add_half_atomics(RowTable& table, const std::string& type) {
  add_atomic<u16>(table, "atom.add.noftz", type,
                  [](u16 old, u16 a, u16) { return sum_of_halves<kFormat>(old, a); });
  add_atomic<u32>(table, "atom.add.noftz", type + "x2", [](u32 old, u32 a, u32) {
    return sum_of_halves<kFormat>(old >> 16, a >> 16) << 16 | sum_of_halves<kFormat>(old, a);
  });
}

}  // namespace

void add_memory_rows(RowTable& table) {
  add_transfers<u8>(table);
  add_transfers<s8>(table);
  add_transfers<u16>(table);
  add_transfers<s16>(table);
  add_transfers<u32>(table);
  add_transfers<u64>(table);
  add_atomics<u16>(table);
  add_atomics<u32>(table);
  add_atomics<u64>(table);
  const auto sum = [](auto old, auto a, auto) { return old + a; };
  add_atomic<float>(table, "atom.add", ".f32", sum);
  add_atomic<double>(table, "atom.add", ".f64", sum);
  add_half_atomics<kHalf>(table, ".f16");
  add_half_atomics<kBrainFloat>(table, ".bf16");
  add_atomic<u64>(table, "_mbarrier.update", "", [](u64 old, u64 arrivals, u64 bytes) {
    return mbarrier::updated(old, arrivals, bytes);
  });
}

}  // namespace warpmark::vgpu
