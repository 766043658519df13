#include "gpu/vgpu/run/pattern.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace warpmark::vgpu {
namespace {

constexpr unsigned kBanks = 32;
constexpr unsigned kKeptBits = 8;

}  // namespace

WARPMARK_VECTORIZED Pattern& Pattern::find(const Deltas& deltas, Mask lanes, uint8_t bytes) {
  thread_local std::vector<Pattern> kept(1 << kKeptBits);
  uint32_t hash = lanes + bytes;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    hash += static_cast<uint32_t>(deltas[lane]) * (2 * lane + 1);
  Pattern& pattern = kept[hash * 0x9E37'79B1 >> (32 - kKeptBits)];
  if (pattern.lanes == lanes && pattern.bytes == bytes && pattern.deltas == deltas) return pattern;
  pattern = {};
  pattern.deltas = deltas;
  pattern.lanes = lanes;
  pattern.bytes = bytes;
  pattern.describe();
  return pattern;
}

void Pattern::describe() {
  // Sorting by rank has no branch for random addresses to mispredict.
  Deltas keys;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    keys[lane] = has_lane(lanes, lane) ? deltas[lane] : INT32_MAX;
  const unsigned lead = first_lane(lanes);
  stride = lead + 1 < kLanes ? deltas[lead + 1] : 0;
  aligned = is_even = rows_are_uniform = rows_are_consecutive = true;
  consecutive = (lanes & (lanes + 1)) == 0;
  for (const unsigned lane : LanesOf{lanes}) {
    int rank = 0;
    for (int other = 0; other < static_cast<int>(kLanes); ++other)
      rank +=
          int(keys[other] < keys[lane]) + int(keys[other] == keys[lane]) * int(other < int(lane));
    order_[rank] = static_cast<uint8_t>(lane);
    aligned &= (deltas[lane] & (bytes - 1)) == 0;
    is_even &= static_cast<uint64_t>(deltas[lane]) == stride * (lane - lead);
    const int64_t into_row = int64_t{deltas[lane]} - deltas[lane - lane % kRowLanes];
    rows_are_uniform &= into_row == 0;
    rows_are_consecutive &= into_row == int64_t{lane % kRowLanes} * bytes;
    consecutive &= deltas[lane] == static_cast<int32_t>(lane * bytes);
  }
  const unsigned count = std::popcount(lanes);
  for (unsigned i = 0, first = 0; i < count; ++i) {
    if (i + 1 < count && deltas[order_[i + 1]] == deltas[order_[i]]) continue;
    ++distinct;
    collisions = std::max(collisions, static_cast<uint8_t>(i + 1 - first));
    representatives |= lane_bit(order_[first]) | lane_bit(order_[i]);
    first = i + 1;
  }
  ideal_sectors =
      static_cast<uint8_t>((uint64_t{distinct} * bytes + kSectorBytes - 1) / kSectorBytes);
  begin = deltas[order_[0]];
  end = int64_t{deltas[order_[count - 1]]} + bytes;
}

void Pattern::count_sectors(uint64_t phase, Counts& counts) const {
  uint64_t last = phase + begin - kLineBytes;
  for (const uint8_t lane : std::span(order_.data(), std::popcount(lanes))) {
    const uint64_t address = phase + deltas[lane];
    if ((address ^ last) >= kSectorBytes) ++counts.sectors;
    if ((address ^ last) >= kLineBytes) ++counts.cache_lines;
    last = address;
  }
}

/// Wide accesses are served in halves or quarters of a warp, or two of them at once if the lanes
/// share addresses in pairs. Within each such part, a bank delivers one word a pass.
void Pattern::count_passes(uint64_t phase, Counts& counts) const {
  struct Part {
    std::array<uint8_t, kBanks> words{};
    uint64_t last_word = uint64_t{1} << 40;
    uint8_t passes = 0;
  };
  std::array<Part, 4> parts;
  const auto pairs_up = [&](unsigned distance) {
    for (const unsigned lane : LanesOf{lanes}) {
      if (has_lane(lanes, lane ^ distance) && deltas[lane] != deltas[lane ^ distance]) return false;
    }
    return true;
  };
  unsigned lanes_at_once = kLanes / std::clamp(bytes / 4U, 1U, 4U);
  if (bytes > 4 && (pairs_up(1) || pairs_up(2))) lanes_at_once *= 2;
  for (const uint8_t lane : std::span(order_.data(), std::popcount(lanes))) {
    Part& part = parts[lane / lanes_at_once];
    const uint64_t word = (phase + deltas[lane]) / 4;
    if (word != part.last_word) part.passes = std::max(part.passes, ++part.words[word % kBanks]);
    part.last_word = word;
  }
  for (const Part& part : parts) {
    if (part.passes == 0) continue;
    counts.passes = static_cast<uint8_t>(counts.passes + part.passes);
    counts.conflicts = static_cast<uint8_t>(counts.conflicts + part.passes - 1);
  }
}

}  // namespace warpmark::vgpu
