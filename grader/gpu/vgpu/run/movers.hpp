#pragma once

#include <cstring>

#include "gpu/vgpu/run/state.hpp"

/// Moves values between memory and registers. The slots hold the address, then a vector's elements.
namespace warpmark::vgpu {

template <class T>
using InRegister =
    std::conditional_t<(sizeof(T) < 4), std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>,
                       T>;

template <class T>
T read_bytes(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <AccessKind kKind, class T, unsigned kCount>
auto lane_mover(Warp& warp, const Op& op) {
  std::array<InRegister<T>*, kCount> values;
  for (unsigned element = 0; element < kCount; ++element)
    values[element] = warp.lanes<InRegister<T>>(op.slots[1 + element]);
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

/// Moves rows of kWidth lanes, in each of which the addresses rise by kStep elements.
template <AccessKind kKind, class T, unsigned kCount, size_t kWidth, size_t kStep>
void move_rows(Warp& warp, const Op& op, std::byte* data, const Pattern& pattern) {
  const auto move = lane_mover<kKind, T, kCount>(warp, op);
  WARPMARK_UNROLLED
  for (size_t first = 0; first < kLanes; first += kWidth) {
    std::byte* const row = data + (first == 0 ? 0 : pattern.deltas[first]);
    WARPMARK_VECTOR_LOOP
    for (size_t lane = 0; lane < kWidth; ++lane)
      move(first + lane, row + lane * kStep * sizeof(T) * kCount);
  }
}

template <AccessKind kKind, class T, unsigned kCount>
void move_scattered(Warp& warp, const Op& op, std::byte* data, const Pattern& pattern) {
  const auto move = lane_mover<kKind, T, kCount>(warp, op);
  for (const unsigned lane : LanesOf{pattern.lanes}) move(lane, data + pattern.deltas[lane]);
}

}  // namespace warpmark::vgpu
