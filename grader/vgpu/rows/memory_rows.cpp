#include <algorithm>
#include <cstring>

#include "vgpu/rows/half.hpp"
#include "vgpu/rows/lanewise.hpp"
#include "vgpu/run/access.hpp"

// Slots: the address, then the elements of a vector; for an atomic, its result and arguments.
namespace warpmark::vgpu {
namespace {

template <class T>
T read_bytes(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// Calls `move(register, bytes)` for each element of each active lane.
template <class T, unsigned kCount, class Move>
void transfer(Warp& warp, const Op& op, Mask active, Move move) {
  if (std::byte* const data = resolve_consecutive<sizeof(T) * kCount>(warp, op, active)) {
    const auto move_lanes = [&](unsigned count) {
      for (unsigned element = 0; element < kCount; ++element) {
        auto* const values = warp.lanes<Stored<T>>(op.slots[1 + element]);
        WARPMARK_INDEPENDENT_LANES
        for (size_t lane = 0; lane < count; ++lane)
          move(values[lane], data + (lane * kCount + element) * sizeof(T));
      }
    };
    return active == kAllLanes ? move_lanes(kLanes) : move_lanes(std::countr_one(active));
  }
  LanePointers pointers;
  resolve(warp, op, active, pointers);
  for (const unsigned lane : LanesOf{active}) {
    for (unsigned element = 0; element < kCount; ++element) {
      move(warp.lanes<Stored<T>>(op.slots[1 + element])[lane],
           pointers[lane] + element * sizeof(T));
    }
  }
}

template <class T, unsigned kCount>
WARPMARK_VECTORIZED void load(Warp& warp, const Op& op, Mask active) {
  transfer<T, kCount>(warp, op, active, [](Stored<T>& value, const std::byte* bytes) {
    value = +read_bytes<T>(bytes);
  });
}

template <class T, unsigned kCount>
WARPMARK_VECTORIZED void store(Warp& warp, const Op& op, Mask active) {
  transfer<T, kCount>(warp, op, active, [](Stored<T> value, std::byte* bytes) {
    const auto narrow = static_cast<T>(value);
    std::memcpy(bytes, &narrow, sizeof narrow);
  });
}

/// One of the kernel's own parameters, at an offset that the decoder has checked.
template <class T>
WARPMARK_VECTORIZED void load_parameter(Warp& warp, const Op& op, Mask active) {
  const T value =
      read_bytes<T>(std::bit_cast<const std::byte*>(warp.grid().parameters.data()) + op.immediate);
  write_lanes<T>(warp, op.slots[0], active, [=](unsigned) { return value; });
}

template <class T>
void add_transfers(RowTable& table) {
  using U = std::make_unsigned_t<T>;
  const auto add = [&](std::string_view stem, Handler run) {
    add_row(table, stem, suffix<T>(), run, {}, Unit::Memory);
  };
  add("_load.v1", load<T, 1>);
  add("_load.v2", load<T, 2>);
  add("_load.v4", load<T, 4>);
  add("_store.v1", store<U, 1>);
  add("_store.v2", store<U, 2>);
  add("_store.v4", store<U, 4>);
  add_row(table, "_parameter", suffix<T>(), load_parameter<T>, {}, Unit::Free);
}

/// Kernels with atomics on global memory run on one host thread, so plain updates are atomic.
template <class T, class Update>
void atomic(Warp& warp, const Op& op, Mask active) {
  LanePointers pointers;
  resolve(warp, op, active, pointers);
  const Argument<T> first(warp, op.slots[2]);
  const Argument<T> second(warp, op.slots[3]);
  for (const unsigned lane : LanesOf{active}) {
    const T old = read_bytes<T>(pointers[lane]);
    const auto fresh = static_cast<T>(Update{}(old, first[lane], second[lane]));
    std::memcpy(pointers[lane], &fresh, sizeof fresh);
    warp.lanes<Stored<T>>(op.slots[1])[lane] = old;
  }
}

template <class T, class Update>
void add_atomic(RowTable& table, std::string_view stem, std::string_view type, Update /*update*/) {
  add_row(table, stem, type, atomic<T, Update>, {type_of<T>()}, Unit::Memory);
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

u32 sum_of_halves(u32 a, u32 b) {
  return narrow_to_half(widen_half(u16(a), kHalf) + widen_half(u16(b), kHalf), kHalf);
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
  add_atomic<u16>(table, "atom.add.noftz", ".f16",
                  [](u16 old, u16 a, u16) { return sum_of_halves(old, a); });
  add_atomic<u32>(table, "atom.add.noftz", ".f16x2", [](u32 old, u32 a, u32) {
    return sum_of_halves(old >> 16, a >> 16) << 16 | sum_of_halves(old, a);
  });
}

}  // namespace warpmark::vgpu
