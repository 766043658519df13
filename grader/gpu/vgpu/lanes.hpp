#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// Loops over lanes are compiled twice, and the loader picks the version that the CPU can run.
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#define WARPMARK_VECTORIZED __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
/// WARPMARK_WIDEST adds an AVX-512 version, which only the hottest functions are worth.
#define WARPMARK_WIDEST \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#define WARPMARK_INDEPENDENT_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
/// WARPMARK_VECTOR_LOOP keeps a short loop rolled, since unrolled it would not be vectorised.
#define WARPMARK_VECTOR_LOOP _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#define WARPMARK_UNROLLED _Pragma("GCC unroll 8")
#else
#define WARPMARK_WIDEST
#define WARPMARK_VECTOR_LOOP
#define WARPMARK_UNROLLED
#define WARPMARK_VECTORIZED
#define WARPMARK_INDEPENDENT_LANES
#endif

namespace warpmark::vgpu {

inline constexpr unsigned kLanes = 32;
inline constexpr uint64_t kSectorBytes = 32;

using Mask = uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

/// A slot is a register's byte offset in a warp's frame: 32 values of 4 or 8 bytes, or one Mask.
using Slot = uint32_t;
/// A slot with this bit lies in the block's common frame, as it is the same for all warps.
inline constexpr Slot kCommonSlot = 1;
/// Registers start on the CPU's cache lines, and predicates share them.
inline constexpr uint32_t kFrameLineBytes = 64;
inline constexpr Slot kTrueSlot = 0;
/// Results go here first when some lanes must keep their old value.
inline constexpr Slot kScratchSlot = 64;
inline constexpr Slot kFirstFreeSlot = kScratchSlot + kLanes * 8;

constexpr Mask lane_bit(unsigned lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask mask, unsigned lane) { return (mask & lane_bit(lane)) != 0; }
constexpr Mask first_lanes(unsigned count) {
  return count >= kLanes ? kAllLanes : lane_bit(count) - 1;
}
constexpr unsigned first_lane(Mask mask) { return std::countr_zero(mask); }

/// This is a table because the oldest vector units cannot shift each lane by its own amount.
inline constexpr auto kLaneBits = [] {
  std::array<Mask, kLanes> bits{};
  for (unsigned lane = 0; lane < kLanes; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

constexpr Mask all_or_none(bool all) { return -static_cast<Mask>(all); }

template <class Test>
Mask lanes_where(Test test) {
#ifdef __SSE2__
  // One instruction gathers the bytes' top bits, where a reduction would take ten.
  alignas(kLanes) std::array<int8_t, kLanes> flags;
  WARPMARK_VECTOR_LOOP
  for (unsigned lane = 0; lane < kLanes; ++lane) flags[lane] = test(lane) ? -1 : 0;
  const auto* const halves = reinterpret_cast<const __m128i*>(flags.data());
  return Mask(_mm_movemask_epi8(halves[0])) | Mask(_mm_movemask_epi8(halves[1])) << 16;
#else
  Mask lanes = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) lanes |= kLaneBits[lane] & all_or_none(test(lane));
  return lanes;
#endif
}

struct LanesOf {
  Mask mask;
  unsigned operator*() const { return first_lane(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const LanesOf&) const = default;
  LanesOf begin() const { return *this; }
  static LanesOf end() { return {0}; }
};

/// A whole warp is spared the search for each next lane.
template <class Visit>
void for_each_lane(Mask lanes, Visit visit) {
  if (lanes == kAllLanes) {
    WARPMARK_UNROLLED
    for (unsigned lane = 0; lane < kLanes; ++lane) visit(lane);
    return;
  }
  for (const unsigned lane : LanesOf{lanes}) visit(lane);
}

constexpr uint64_t round_up(uint64_t value, uint64_t step) {
  return (value + step - 1) / step * step;
}

}  // namespace warpmark::vgpu
