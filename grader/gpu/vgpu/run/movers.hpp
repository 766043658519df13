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
class LaneMover {
 public:
  LaneMover(Warp& first, const Op& op) {
    for (unsigned element = 0; element < kCount; ++element)
      values_[element] = {first, op.slots[1 + element]};
    if (kKind == AccessKind::Store) ++first.worker->progress;
  }

  void move(size_t lane, std::byte* bytes) const {
    for (unsigned element = 0; element < kCount; ++element, bytes += sizeof(T)) {
      if constexpr (kKind == AccessKind::Load) {
        values_[element].get()[lane] = +read_bytes<T>(bytes);
      } else {
        const auto narrow = static_cast<T>(values_[element].get()[lane]);
        std::memcpy(bytes, &narrow, sizeof narrow);
      }
    }
  }
  void advance() {
    for (auto& cursor : values_) cursor.advance();
  }

 private:
  std::array<Cursor<InRegister<T>>, kCount> values_;
};

/// Moves rows of kWidth lanes, in each of which the addresses rise by kStep elements.
template <AccessKind kKind, class T, unsigned kCount, size_t kWidth, size_t kStep>
void move_rows(Warp& first, const Op& op, const Request& request) {
  LaneMover<kKind, T, kCount> mover(first, op);
  std::array<int64_t, kLanes / kWidth> starts{};
  for (size_t row = 1; row < starts.size(); ++row)
    starts[row] = request.pattern->deltas[row * kWidth];
  const int64_t step = request.step;
  std::byte* data = request.data;
  for (uint32_t left = request.warps; left > 0; --left, data += step, mover.advance()) {
    WARPMARK_UNROLLED
    for (size_t row = 0; row < starts.size(); ++row) {
      WARPMARK_VECTOR_LOOP
      for (size_t lane = 0; lane < kWidth; ++lane)
        mover.move(row * kWidth + lane, data + starts[row] + lane * kStep * sizeof(T) * kCount);
    }
  }
}

template <AccessKind kKind, class T, unsigned kCount>
void move_scattered(Warp& first, const Op& op, const Request& request) {
  LaneMover<kKind, T, kCount> mover(first, op);
  const Pattern& pattern = *request.pattern;
  std::byte* data = request.data;
  for (uint32_t left = request.warps; left > 0; --left, data += request.step, mover.advance()) {
    for_each_lane(pattern.lanes,
                  [&](unsigned lane) { mover.move(lane, data + pattern.deltas[lane]); });
  }
}

}  // namespace warpmark::vgpu
