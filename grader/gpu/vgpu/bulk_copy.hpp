#pragma once

#include <optional>
#include <vector>

#include "gpu/vgpu/lanes.hpp"

namespace warpmark::vgpu {

/// A bulk copy moves a stretch of bytes, or a box of a tensor. All addresses have 64 bits.
struct BulkCopy {
  /// These hidden operations follow that of the copy. A piece is 16 bytes.
  enum Step : uint32_t { LoadPiece = 1, LoadByte, StorePiece, StoreByte, UpdateBarrier };
  static constexpr uint64_t kPieceBytes = 16;

  bool fills_shared = true;
  /// The tensor's side holds the address of its map.
  Slot target = 0;
  Slot source = 0;
  /// A stretch has a number of bytes, and a box the coordinates of its corner.
  Slot bytes = 0;
  std::vector<Slot> coordinates;
  Slot barrier = 0;
  /// A multicast goes to the same place in each block whose rank is in this mask.
  std::optional<Slot> ranks;
};

}  // namespace warpmark::vgpu
