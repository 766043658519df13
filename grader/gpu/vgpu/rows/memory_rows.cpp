#include <algorithm>
#include <cstring>

#include "gpu/vgpu/rows/comparisons.hpp"
#include "gpu/vgpu/rows/half.hpp"
#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/rows/mbarrier.hpp"
#include "gpu/vgpu/run/access.hpp"

// The slots hold the address, then a vector's elements or an atomic's result and arguments.
namespace warpmark::vgpu {
namespace {

template <class T>
T read_bytes(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <uint64_t kStride, class Visit>
void visit_rows(std::byte* data, const Pattern& pattern, Visit visit) {
  std::array<std::byte*, kLanes / kRowLanes> rows;
  for (size_t row = 0; row < rows.size(); ++row) rows[row] = data + pattern.deltas[row * kRowLanes];
  WARPMARK_UNROLLED
  for (size_t row = 0; row < rows.size(); ++row) {
    WARPMARK_VECTOR_LOOP
    for (size_t lane = 0; lane < kRowLanes; ++lane)
      visit(row * kRowLanes + lane, rows[row] + lane * kStride);
  }
}

template <uint64_t kBytes, class Visit>
void for_each_lane(Warp& warp, const Op& op, Mask active, Visit visit) {
  if (op.polls) warp.slice_end -= std::min(warp.slice_end, kPollCost);
  std::byte* const data = resolve_together(warp, op, active);
  if (!data) {
    if (op.affine_address) warp.spread(op.slots[0]);
    LanePointers pointers;
    resolve(warp, op, active, pointers);
    for (const unsigned lane : LanesOf{active}) visit(lane, pointers[lane]);
    return;
  }
  OpState& state = warp.states[op.index];
  const Pattern& pattern = *state.pattern;
  if (op.access == AccessKind::Atomic) state.counts.collisions += pattern.collisions - 1;
  if (active != kAllLanes || op.access == AccessKind::Atomic) {
    for (const unsigned lane : LanesOf{active}) visit(lane, data + pattern.deltas[lane]);
  } else if (pattern.rows_are_consecutive) {
    visit_rows<kBytes>(data, pattern, visit);
  } else if (pattern.rows_are_uniform && op.access == AccessKind::Load) {
    visit_rows<0>(data, pattern, visit);
  } else {
    WARPMARK_UNROLLED
    for (size_t lane = 0; lane < kLanes; ++lane) visit(lane, data + pattern.deltas[lane]);
  }
}

template <AccessKind kKind, class T, unsigned kCount>
auto mover(Warp& warp, const Op& op) {
  std::array<Stored<T>*, kCount> values;
  for (unsigned element = 0; element < kCount; ++element)
    values[element] = warp.lanes<Stored<T>>(op.slots[1 + element]);
  if (kKind == AccessKind::Store) ++warp.worker->progress;
  return [=](size_t lane, std::byte* bytes) {
    for (unsigned element = 0; element < kCount; ++element, bytes += sizeof(T)) {
      if constexpr (kKind == AccessKind::Load) {
        values[element][lane] = +read_bytes<T>(bytes);
      } else {
        const auto narrow = static_cast<T>(values[element][lane]);
        std::memcpy(bytes, &narrow, sizeof narrow);
      }
    }
  };
}

template <AccessKind kKind, class T, unsigned kCount>
WARPMARK_VECTORIZED void transfer(Warp& warp, const Op& op, Mask active) {
  for_each_lane<sizeof(T) * kCount>(warp, op, active, mover<kKind, T, kCount>(warp, op));
}

/// Moves global memory at an affine address. Making only tail calls spares it a stack frame.
template <AccessKind kKind, class T, unsigned kCount, bool kAnnounces = false>
WARPMARK_WIDEST void stream(Warp& warp, const Op& op, Mask active) {
  constexpr uint64_t kBytes = sizeof(T) * kCount;
  if (!kAnnounces && warp.block->is_watched)
    return stream<kKind, T, kCount, true>(warp, op, active);
  std::byte* const data = active == kAllLanes ? resolve_stream<kBytes, kKind>(warp, op) : nullptr;
  if (!data) return transfer<kKind, T, kCount>(warp, op, active);
  if (kAnnounces) announce_stream(warp, op);
  const auto move = mover<kKind, T, kCount>(warp, op);
  WARPMARK_INDEPENDENT_LANES
  for (size_t lane = 0; lane < kLanes; ++lane) move(lane, data + lane * kBytes);
}

/// The decoder has checked the offset.
template <class T>
WARPMARK_VECTORIZED void load_parameter(Warp& warp, const Op& op, Mask active) {
  const T value =
      read_bytes<T>(std::bit_cast<const std::byte*>(warp.grid().parameters.data()) + op.immediate);
  write_lanes<T>(warp, op.slots[0], active, [=](unsigned) { return value; });
}

template <AccessKind kKind, class T, unsigned kCount>
void add_transfer(RowTable& table, std::string_view type) {
  const std::string key = (kKind == AccessKind::Load ? "_load.v" : "_store.v") +
                          std::to_string(kCount) + std::string(type);
  add_row(table, key, "", transfer<kKind, T, kCount>, {}, Unit::Memory);
  if constexpr (sizeof(T) >= 4)
    add_row(table, key, ".stream", stream<kKind, T, kCount>, {}, Unit::Memory);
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

bool lies_in(const std::vector<std::byte>& memory, const std::byte* place) {
  return uintptr_t(place) - uintptr_t(memory.data()) < memory.size();
}

/// Kernels with atomics on global memory run on one host thread, so plain updates are atomic.
template <class T, class Update>
void atomic(Warp& warp, const Op& op, Mask active) {
  ++warp.worker->slow_operations;
  const Argument<T> first(warp, op.slots[2]);
  const Argument<T> second(warp, op.slots[3]);
  for_each_lane<sizeof(T)>(warp, op, active, [&](size_t at, std::byte* bytes) {
    const auto lane = static_cast<unsigned>(at);
    const T old = read_bytes<T>(bytes);
    auto fresh = static_cast<T>(Update{}(old, first[lane], second[lane]));
    if constexpr (std::is_same_v<T, float>) {
      // A float atomic flushes subnormals to zero in global memory, but not in shared memory.
      if (!lies_in(warp.block->shared, bytes)) fresh = flushed(flushed(old) + flushed(first[lane]));
    }
    if (fresh != old) ++warp.worker->progress;
    std::memcpy(bytes, &fresh, sizeof fresh);
    warp.lanes<Stored<T>>(op.slots[1])[lane] = old;
  });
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
