#include "gpu/vgpu/run/samples.hpp"

#include <utility>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint32_t kMostSampledRequests = 1 << 14;
constexpr unsigned kFewTouchBits = 10;
constexpr unsigned kManyTouchBits = 17;

/// Neighbouring sectors get neighbouring places, which spares the CPU's cache.
size_t place_of(uint32_t sector, size_t places) {
  constexpr uint32_t kNeighbours = 32;
  return ((sector / kNeighbours * 0x9E37'79B1 >> (32 - kManyTouchBits)) + sector % kNeighbours) &
         (places - 1);
}

}  // namespace

bool Samples::includes(uint64_t block, uint64_t blocks) {
  // The edges of a grid are often special or idle.
  return block == 0 || block == blocks / 3 || block == blocks / 8 * 5;
}

void Samples::keep_example(uint32_t op, const Example& example) {
  const auto [entry, is_new] = examples.try_emplace(op, example);
  Example& kept = entry->second;
  if (example.waste > kept.waste || (example.waste == kept.waste && example.block < kept.block))
    kept = example;
}

bool Samples::observe(const Warp& warp, const Op& op, const Request& request, uint64_t waste) {
  BlockState& state = blocks_[warp.block->number];

  keep_example(op.index, {waste, warp.block->number, !request.region, request.offset,
                          request.pattern->lanes, request.pattern->deltas});
  if (request.region && op.access == AccessKind::Load) observe_load(warp, op, request, state);
  return ++state.seen < kMostSampledRequests;
}

void Samples::observe_load(const Warp& warp, const Op& op, const Request& request,
                           BlockState& state) {
  const uint32_t number = ++state.requests[warp.first_thread / kLanes];
  // Most launches are small, and should not pay for the large table.
  if (state.touches.empty()) state.touches.resize(1 << kFewTouchBits);
  if (state.seen > 64 && state.touches.size() == 1 << kFewTouchBits) {
    for (const Touch& touch :
         std::exchange(state.touches, std::vector<Touch>(1 << kManyTouchBits))) {
      if (touch.request != 0) state.touches[place_of(touch.sector, state.touches.size())] = touch;
    }
  }
  Load& load = state.loads.emplace_back(Load{op.index, warp.first_thread / kLanes, number});
  for (const unsigned lane :
       LanesOf{request.pattern->firsts_in_pieces(request.offset, std::countr_zero(kSectorBytes))}) {
    const auto sector = static_cast<uint32_t>(request.offset_of(lane) / kSectorBytes +
                                              request.region->index * uint64_t{0x1234'5679});
    Touch& touch = state.touches[place_of(sector, state.touches.size())];
    if (touch.request != 0 && touch.sector == sector) {
      ++reuse.again[std::bit_width(std::max(number, touch.request) -
                                   std::min(number, touch.request))];
    } else {
      ++reuse.first;
      touch.first_request = number;
    }
    state.sectors.push_back(sector);
    ++load.sectors;
    touch = {sector, number, std::min(number, touch.first_request)};
  }
  ++reuse.requests;
}

void Samples::finish() {
  for (const auto& [block, state] : std::exchange(blocks_, {})) {
    std::map<uint32_t, std::array<Misses, kLanes>> by_warp;
    std::span rest(state.sectors);
    for (const Load& load : state.loads) {
      const auto is_new = [&, &touches = state.touches](uint32_t sector) {
        const Touch& touch = touches[place_of(sector, touches.size())];
        return touch.sector != sector || load.number <= touch.first_request;
      };
      Misses& own = by_warp[load.op].at(load.warp);
      ++own.requests;
      own.missing += std::ranges::any_of(rest.first(load.sectors), is_new) ? 1 : 0;
      rest = rest.subspan(load.sectors);
    }
    for (const auto& [op, warps] : by_warp) {
      misses[op].requests += std::ranges::max(warps, {}, &Misses::requests).requests;
      misses[op].missing += std::ranges::max(warps, {}, &Misses::missing).missing;
    }
  }
}

void Samples::add(const Samples& other) {
  for (size_t i = 0; i < reuse.again.size(); ++i) reuse.again[i] += other.reuse.again[i];
  reuse.first += other.reuse.first;
  reuse.requests += other.reuse.requests;
  for (const auto& [op, more] : other.misses) {
    misses[op].requests += more.requests;
    misses[op].missing += more.missing;
  }
  for (const auto& [op, example] : other.examples) keep_example(op, example);
}

}  // namespace warpmark::vgpu
