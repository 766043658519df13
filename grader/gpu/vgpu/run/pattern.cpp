// Random addresses give a new pattern with every request, so nothing here sorts or branches by
// lane.
#include "gpu/vgpu/run/pattern.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace warpmark::vgpu {
namespace {

constexpr unsigned kBanks = 32;
constexpr unsigned kKeptBits = 8;

using LaneMasks = std::array<Mask, kLanes>;

/// Gives each lane the mask of those among `lanes` that have its key.
LaneMasks equals_of(const Deltas& keys, Mask lanes) {
  LaneMasks equals{};
  WARPMARK_UNROLLED
  for (unsigned other = 0; other < kLanes; ++other) {
    WARPMARK_INDEPENDENT_LANES
    for (unsigned lane = 0; lane < kLanes; ++lane)
      equals[lane] |= kLaneBits[other] & all_or_none(keys[lane] == keys[other]);
  }
  for (Mask& mask : equals) mask &= lanes;
  return equals;
}

uint8_t busiest_bank(const Deltas& words, Mask lanes) {
  std::array<uint8_t, kLanes> banks;
  WARPMARK_VECTOR_LOOP
  for (unsigned lane = 0; lane < kLanes; ++lane)
    banks[lane] = static_cast<uint8_t>((words[lane] & (kBanks - 1)) |
                                       all_or_none((lanes & kLaneBits[lane]) == 0));
  std::array<uint8_t, kBanks> words_in{};
  WARPMARK_UNROLLED
  for (const uint8_t used : banks) {
    WARPMARK_VECTOR_LOOP
    for (uint8_t bank = 0; bank < kBanks; ++bank)
      words_in[bank] = static_cast<uint8_t>(words_in[bank] + (bank == used ? 1 : 0));
  }
  uint8_t most = 0;
  WARPMARK_VECTOR_LOOP
  for (unsigned bank = 0; bank < kBanks; ++bank) most = std::max(most, words_in[bank]);
  return most;
}

Mask firsts_among(const LaneMasks& equals) {
  return lanes_where(
      [&](unsigned lane) { return (equals[lane] & -equals[lane]) == kLaneBits[lane]; });
}

/// Returns whether every lane but those that start a row of that width is in the mask.
bool fills_rows(Mask mask, unsigned width) {
  return (mask | kAllLanes / first_lanes(width)) == kAllLanes;
}

Pattern::Layout layout_of(Mask continuing, Mask repeating) {
  if (fills_rows(continuing, 32)) return Pattern::Rows32;
  if (fills_rows(continuing, 16)) return Pattern::Rows16;
  if (fills_rows(repeating, 16)) return Pattern::Same16;
  if (fills_rows(continuing, 8)) return Pattern::Rows8;
  return fills_rows(repeating, 8) ? Pattern::Same8 : Pattern::Scattered;
}

unsigned lanes_in_pass(unsigned bytes) { return kLanes / std::clamp(bytes / 4, 1U, 4U); }

}  // namespace

WARPMARK_WIDEST Pattern& Pattern::find(const Deltas& deltas, Mask lanes, uint8_t bytes) {
  thread_local std::vector<Pattern> kept(1 << kKeptBits);
  thread_local uint64_t last_id = 0;
  uint32_t hash = lanes + bytes;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    hash += static_cast<uint32_t>(deltas[lane]) * (2 * lane + 1);
  Pattern& pattern = kept[hash * 0x9E37'79B1 >> (32 - kKeptBits)];
  if (pattern.lanes == lanes && pattern.bytes == bytes &&
      lanes_where([&](unsigned lane) { return pattern.deltas[lane] != deltas[lane]; }) == 0)
    return pattern;
  pattern.deltas = deltas;
  pattern.id = ++last_id;
  pattern.lanes = lanes;
  pattern.bytes = bytes;
  pattern.describe();
  return pattern;
}

void Pattern::describe() {
  const LaneMasks equals = equals_of(deltas, lanes);
  firsts_ = firsts_among(equals);
  const Mask lasts = lanes & lanes_where([&](unsigned lane) {
                       return (equals[lane] & -kLaneBits[lane]) == kLaneBits[lane];
                     });
  representatives = firsts_ | lasts;
  distinct = static_cast<uint8_t>(std::popcount(firsts_));
  ideal_sectors =
      static_cast<uint8_t>((uint64_t{distinct} * bytes + kSectorBytes - 1) / kSectorBytes);
  int most = 0;
  WARPMARK_UNROLLED
  for (const Mask mask : equals) most = std::max(most, std::popcount(mask));
  collisions = static_cast<uint8_t>(most);

  int32_t lowest = 0;
  int32_t highest = 0;
  int32_t low_bits = 0;
  for (const int32_t delta : deltas) {
    lowest = std::min(lowest, delta);
    highest = std::max(highest, delta);
    low_bits |= delta;
  }
  begin = lowest;
  end = int64_t{highest} + bytes;
  aligned = (low_bits & (bytes - 1)) == 0;

  Deltas before{};
  std::memcpy(&before[1], deltas.data(), sizeof deltas - sizeof deltas[0]);
  const int32_t step = bytes;
  const Mask continuing =
      lanes_where([&](unsigned lane) { return deltas[lane] == before[lane] + step; });
  const Mask repeating = lanes_where([&](unsigned lane) { return deltas[lane] == before[lane]; });
  layout = lanes == kAllLanes ? layout_of(continuing, repeating) : Scattered;
  const Mask within_run = continuing & firsts_ & firsts_ << 1;
  run_starts = firsts_ & ~within_run;
  run_ends = firsts_ & ~(within_run >> 1);
  shared_costs_ = {};
  cache_passes = 0;
}

WARPMARK_WIDEST Mask Pattern::firsts_in_pieces(uint64_t address, unsigned bits) const {
  const auto phase = static_cast<int32_t>(address % kLineBytes);
  Deltas pieces;
  for (unsigned lane = 0; lane < kLanes; ++lane) pieces[lane] = (phase + deltas[lane]) >> bits;
  return firsts_among(equals_of(pieces, lanes));
}

WARPMARK_WIDEST Mask Pattern::firsts_of_turns(uint64_t address) const {
  const auto phase = static_cast<int32_t>(address % kLineBytes);
  const LaneMasks equals = equals_of(deltas, lanes);
  Deltas turns;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    turns[lane] = ((phase + deltas[lane]) & -static_cast<int32_t>(kSectorBytes)) +
                  std::popcount(equals[lane] & (kLaneBits[lane] - 1));
  return firsts_among(equals_of(turns, lanes));
}

void Pattern::count_sectors(uint64_t phase) {
  if (cache_passes == 0) {
    cache_passes = passes_of(0, lanes_in_pass(bytes)).passes;
    global_costs_ = {};
  }
  const auto pieces_of = [&](uint64_t size) {
    return static_cast<uint8_t>(std::popcount(firsts_in_pieces(phase, std::countr_zero(size))));
  };
  global_costs_[phase] = {pieces_of(kSectorBytes), pieces_of(kLineBytes)};
}

/// Wide accesses are served in halves or quarters of a warp, or two of them at once if the lanes
/// share addresses in pairs. Within each such part, a bank delivers one word a pass.
Pattern::SharedCost Pattern::count_passes(uint64_t phase) const {
  const auto pairs_up = [&](unsigned distance) {
    for (const unsigned lane : LanesOf{lanes}) {
      if (has_lane(lanes, lane ^ distance) && deltas[lane] != deltas[lane ^ distance]) return false;
    }
    return true;
  };
  const bool is_paired = bytes > 4 && (pairs_up(1) || pairs_up(2));
  return passes_of(phase, lanes_in_pass(bytes) * (is_paired ? 2 : 1));
}

WARPMARK_WIDEST Pattern::SharedCost Pattern::passes_of(uint64_t phase,
                                                       unsigned lanes_at_once) const {
  SharedCost counts;
  Deltas words;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    words[lane] = (static_cast<int32_t>(phase) + deltas[lane]) >> 2;
  for (unsigned first = 0; first < kLanes; first += lanes_at_once) {
    const Mask part = lanes & first_lanes(lanes_at_once) << first;
    if (part == 0) continue;
    const uint8_t passes =
        busiest_bank(words, bytes == 4 ? firsts_ : firsts_among(equals_of(words, part)));
    counts.passes = static_cast<uint8_t>(counts.passes + passes);
    counts.conflicts = static_cast<uint8_t>(counts.conflicts + passes - 1);
  }
  return counts;
}

}  // namespace warpmark::vgpu
