// The thread that begins a bulk copy makes it at once, piece by piece, so the analyses see each
// byte.
#include <fmt/format.h>

#include <cstring>

#include "gpu/protocol/objects.hpp"
#include "gpu/vgpu/bulk_copy.hpp"
#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/rows/swizzle.hpp"
#include "gpu/vgpu/run/faults.hpp"
#include "gpu/vgpu/run/lane_access.hpp"
#include "gpu/vgpu/run/shared_places.hpp"

namespace warpmark::vgpu {
namespace {

using protocol::TensorMap;
constexpr uint64_t kPieceBytes = BulkCopy::kPieceBytes;
/// No copy can be larger than shared memory.
constexpr uint64_t kMostBulkBytes = 256 << 10;

class BulkCopier {
 public:
  BulkCopier(Warp& warp, const Op& op, unsigned lane)
      : warp_(warp), op_(op), lane_(lane), copy_(warp.kernel().detail_of<BulkCopy>(op)) {}

  void run() {
    const std::array steps{BulkCopy::LoadPiece, BulkCopy::LoadByte, BulkCopy::StorePiece,
                           BulkCopy::StoreByte};
    std::array<OpCounts, steps.size()> before;
    for (size_t i = 0; i < steps.size(); ++i) before.at(i) = counts_of(steps.at(i));
    const uint64_t bytes = copy_.coordinates.empty() ? copy_stretch() : copy_box();
    for (size_t i = 0; i < steps.size(); ++i) counts_of(steps.at(i)) = before.at(i);
    count_as_lines(BulkCopy::LoadPiece, bytes);
    count_as_lines(BulkCopy::StorePiece, bytes);
    if (!copy_.fills_shared) return;
    for (Observer* observer : warp_.worker->observers)
      observer->on_fence(warp_, lane_bit(lane_), warp_.grid().cluster_size() == 1);
    warp_.lanes<u64>(step(BulkCopy::UpdateBarrier).slots[3])[lane_] = -bytes;
    run_for_each_rank(BulkCopy::UpdateBarrier, address(copy_.barrier));
  }

 private:
  using Piece = std::array<std::byte, kPieceBytes>;

  const Op& step(BulkCopy::Step which) const { return warp_.ops[op_.index + which]; }
  OpCounts& counts_of(BulkCopy::Step which) const { return warp_.states[op_.index + which].counts; }
  uint64_t address(Slot slot) const { return warp_.lanes<u64>(slot)[lane_]; }
  u32& word(BulkCopy::Step which, size_t index) const {
    return warp_.lanes<u32>(step(which).slots[1 + index])[lane_];
  }

  void run_step(BulkCopy::Step which, uint64_t at) const {
    warp_.lanes<u64>(step(which).slots[0])[lane_] = at;
    step(which).run(warp_, step(which), lane_bit(lane_));
  }

  void run_for_each_rank(BulkCopy::Step which, uint64_t at) const {
    if (!copy_.ranks) return run_step(which, at);
    for (const unsigned rank :
         LanesOf{warp_.lanes<u32>(*copy_.ranks)[lane_] & first_lanes(protocol::kLargestCluster)})
      run_step(which, in_rank(warp_.kernel(), at, rank));
  }

  /// Hardware moves whole lines, and not these small pieces.
  void count_as_lines(BulkCopy::Step which, uint64_t bytes) const {
    const uint64_t lines = round_up(bytes, kLineBytes) / kLineBytes;
    const uint64_t sectors = round_up(bytes, kSectorBytes) / kSectorBytes;
    counts_of(which).add(step(which).space == ptx::Space::Shared
                             ? OpCounts{.shared_requests = lines, .shared_passes = lines}
                             : OpCounts{.global_requests = lines,
                                        .sectors = sectors,
                                        .ideal_sectors = sectors,
                                        .cache_lines = lines});
  }

  [[noreturn]] void abort(trace::Fault::Kind kind, const std::string& action,
                          std::string_view hint) const {
    abort_kernel(warp_, op_, lane_, kind, action, hint);
  }

  uint64_t copy_stretch() const {
    const uint64_t bytes = warp_.lanes<u32>(copy_.bytes)[lane_];
    if (bytes % kPieceBytes != 0 || bytes > kMostBulkBytes)
      abort(trace::Fault::Misaligned, fmt::format("began a bulk copy of {} bytes", bytes),
            "The size must be a multiple of 16 bytes, and fit into shared memory.");
    for (uint64_t done = 0; done < bytes; done += kPieceBytes) {
      run_step(BulkCopy::LoadPiece, address(copy_.source) + done);
      run_for_each_rank(BulkCopy::StorePiece, address(copy_.target) + done);
    }
    return bytes;
  }

  TensorMap read_map() const {
    TensorMap map{.mark = 0};
    if (const std::byte* bytes = peek(
            warp_, lane_, address(copy_.fills_shared ? copy_.source : copy_.target), sizeof map))
      std::memcpy(&map, bytes, sizeof map);
    const auto is_step = [](uint8_t each) { return each > 0; };
    if (map.mark != TensorMap::kMark || map.rank != copy_.coordinates.size() ||
        map.element_bytes == 0 || !std::ranges::all_of(map.steps, is_step))
      abort(
          trace::Fault::WildAddress,
          fmt::format("began a copy with no tensor map of {} dimensions", copy_.coordinates.size()),
          "Check what cuTensorMapEncodeTiled returns. Pass the map as a const __grid_constant__ "
          "parameter, or copy it to the device.");
    return map;
  }

  /// Moves the piece whose first element is number `first` of a row. The row is 0 if it lies
  /// outside.
  void copy_piece(const TensorMap& map, uint64_t row, int64_t first, uint64_t in_shared) const {
    const int64_t size = map.element_bytes;
    const int64_t begin = row == 0 ? 0 : std::clamp<int64_t>(-first * size, 0, kPieceBytes);
    // Hardware stores the last piece of a row whole.
    const auto row_bytes = static_cast<int64_t>(
        round_up(map.sizes[0] * map.element_bytes, copy_.fills_shared ? 1 : kPieceBytes));
    const int64_t end =
        row == 0 ? 0 : std::clamp<int64_t>(row_bytes - first * size, 0, kPieceBytes);
    const uint64_t in_tensor = row + first * size;
    if (end - begin == kPieceBytes && in_tensor % kPieceBytes == 0) {
      run_step(BulkCopy::LoadPiece, copy_.fills_shared ? in_tensor : in_shared);
      return run_for_each_rank(BulkCopy::StorePiece, copy_.fills_shared ? in_shared : in_tensor);
    }
    Piece piece;
    for (size_t at = 0; at < kPieceBytes; ++at)
      piece.at(at) = std::byte(map.filler >> at % size % 8 * 8);
    for (int64_t at = begin; at < end; ++at) {
      run_step(BulkCopy::LoadByte, (copy_.fills_shared ? in_tensor : in_shared) + at);
      piece.at(at) = std::byte(word(BulkCopy::LoadByte, 0));
      if (!copy_.fills_shared) run_step(BulkCopy::StoreByte, in_tensor + at);
    }
    if (!copy_.fills_shared) return;
    for (size_t i = 0; i < kPieceBytes / 4; ++i)
      std::memcpy(&word(BulkCopy::StorePiece, i), &piece.at(4 * i), 4);
    run_for_each_rank(BulkCopy::StorePiece, in_shared);
  }

  uint64_t copy_box() const {
    constexpr uint64_t kBoxAlignment = 128;
    const TensorMap map = read_map();
    const uint64_t shared = address(copy_.fills_shared ? copy_.target : copy_.source);
    if (shared % kBoxAlignment != 0)
      abort(
          trace::Fault::Misaligned,
          fmt::format("copied a box that starts {} bytes past a multiple of 128 in shared memory",
                      shared % kBoxAlignment),
          "Declare the tile with alignas(128), or with alignas(1024) for a swizzle of 128 bytes.");
    const auto corner = [&](size_t axis) {
      return int64_t{warp_.lanes<s32>(copy_.coordinates[axis])[lane_]};
    };
    const auto count = [&](size_t axis) {
      return round_up(map.box.at(axis), map.steps.at(axis)) / map.steps.at(axis);
    };
    const uint64_t row_bytes = uint64_t{map.box[0]} * map.element_bytes;
    // The rows of a swizzled box lie a whole span apart.
    const uint64_t pitch = std::max<uint64_t>(row_bytes, map.swizzle_bytes);
    uint64_t rows = 1;
    for (size_t axis = 1; axis < map.rank; ++axis)
      rows = std::min(rows * count(axis), kMostBulkBytes);
    if (rows * pitch > kMostBulkBytes)
      abort(trace::Fault::OutOfBounds, "copied a box that is larger than shared memory", "");
    for (uint64_t number = 0; number < rows; ++number) {
      uint64_t row = map.address;
      for (uint64_t axis = 1, rest = number; axis < map.rank && row != 0; rest /= count(axis++)) {
        const uint64_t index = corner(axis) + rest % count(axis) * map.steps.at(axis);
        row = index < map.sizes.at(axis) ? row + index * map.stride_bytes.at(axis) : 0;
      }
      for (uint64_t at = 0; at < row_bytes; at += kPieceBytes)
        copy_piece(map, row, corner(0) + static_cast<int64_t>(at / map.element_bytes),
                   swizzled(shared + number * pitch + at, map.swizzle_bytes));
    }
    return rows * row_bytes;
  }

  Warp& warp_;
  const Op& op_;
  unsigned lane_;
  const BulkCopy& copy_;
};

void bulk_copy(Warp& warp, const Op& op, Mask active) {
  for (const unsigned lane : LanesOf{active}) BulkCopier(warp, op, lane).run();
}

}  // namespace

void add_bulk_rows(RowTable& table) {
  add_row(table, "_bulk_copy", "", bulk_copy, {}, Unit::Integer);
}

}  // namespace warpmark::vgpu
