#include "gpu/vgpu/run/hotspots.hpp"

#include <algorithm>
#include <numeric>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {
namespace {

constexpr size_t kCounters = 8192;

double highest_of(const std::vector<uint64_t>& counters) {
  return counters.empty() ? 0 : static_cast<double>(std::ranges::max(counters));
}

}  // namespace

void Hotspots::count(const Warp& warp, const Op& op, const std::byte* data,
                     const Pattern& pattern) {
  // Allocations start at unrelated slices.
  constexpr uint64_t kBytesBetweenRegions = 37 << 10;
  const Cost::Collisions kind = warp.kernel().notes[op.index].cost.collisions;
  const Footprint* const footprint = warp.states[op.index].route.footprint;
  if (!footprint && kind != Cost::Retry) return;
  const uint64_t offset =
      footprint ? data - footprint->region.data + footprint->region.index * kBytesBetweenRegions
                : data - warp.block->shared.data();
  const unsigned bits = footprint ? std::countr_zero(kSectorBytes) : 2;
  const bool takes_turns = footprint && kind != Cost::Combine && pattern.collisions > 1;
  std::vector<uint64_t>& counters = footprint ? sectors_ : words_;
  counters.resize(kCounters);
  for (const unsigned lane : LanesOf{takes_turns ? pattern.firsts_of_turns(offset)
                                                 : pattern.firsts_in_pieces(offset, bits)})
    ++counters[((offset + pattern.deltas[lane]) >> bits) % kCounters];
}

void Hotspots::add(const Hotspots& other) {
  for (const auto counters : {&Hotspots::sectors_, &Hotspots::words_}) {
    if ((other.*counters).empty()) continue;
    (this->*counters).resize(kCounters);
    std::ranges::transform(this->*counters, other.*counters, (this->*counters).begin(),
                           std::plus<>());
  }
}

double Hotspots::turns() const {
  return static_cast<double>(std::reduce(sectors_.begin(), sectors_.end()));
}

double Hotspots::turns_of_busiest_sector() const { return highest_of(sectors_); }

/// Each KiB lies in two slices of L2, which alternate every 256 bytes.
double Hotspots::turns_of_busiest_slice() const {
  std::vector<uint64_t> slices(sectors_.size() / 16);
  for (size_t sector = 0; sector < sectors_.size(); ++sector)
    slices[sector / 32 * 2 + sector / 8 % 2] += sectors_[sector];
  return highest_of(slices);
}

double Hotspots::requests_of_busiest_word() const { return highest_of(words_); }

}  // namespace warpmark::vgpu
