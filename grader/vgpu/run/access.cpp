#include "vgpu/run/access.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

using ptx::Space;
using trace::Fault;

/// Hardware maps memory in pages of this size, and so overlooks an overrun within one.
constexpr uint64_t kOverlookedBytes = uint64_t{2} << 20;
constexpr unsigned kBanks = 32;

struct Place {
  Space space;
  uint64_t address;
};

Place place_of(Space space, uint64_t address) {
  if (space != Space::Generic) return {space, address};
  if (address - kSharedWindow < kWindowBytes) return {Space::Shared, address - kSharedWindow};
  if (address - kLocalWindow < kWindowBytes) return {Space::Local, address - kLocalWindow};
  if (address - kParamWindow < kWindowBytes) return {Space::Param, address - kParamWindow};
  return {Space::Global, address};
}

bool is_global(Space space) { return space == Space::Global || space == Space::Const; }

std::span<std::byte> on_chip(Warp& warp, unsigned lane, Space space) {
  if (space == Space::Shared) return warp.block->shared;
  if (space == Space::Local) return warp.local[lane];
  const std::string& parameters = warp.grid().parameters;
  return {std::bit_cast<std::byte*>(parameters.data()), parameters.size()};
}

bool fits(std::span<std::byte> bytes, uint64_t offset, uint64_t count) {
  return offset <= bytes.size() && count <= bytes.size() - offset;
}

std::string name_access(const Op& op) {
  constexpr std::array kVerbs{"read", "wrote", "updated"};
  return fmt::format("{} {} bytes", kVerbs.at(static_cast<size_t>(op.access)), op.bytes);
}

std::string name_overrun(const Op& op, int64_t offset, uint64_t size, std::string_view what) {
  return fmt::format("{} at element {} of {} that holds {} such elements ({} bytes)",
                     name_access(op), offset / op.bytes, what, size / op.bytes, size);
}

std::byte* void_bytes(Warp& warp, const Op& op) {
  // Loads and stores never share an operation, so a load cannot see what a store left.
  if (op.access != AccessKind::Store) warp.worker->void_bytes = {};
  return warp.worker->void_bytes.data();
}

std::byte* stray_global(Warp& warp, const Op& op, unsigned lane, uint64_t address) {
  const Region* meant = warp.worker->memory->nearest(address);
  if (!meant) {
    const char* what = address < kOverlookedBytes ? "through a null pointer"
                                                  : "at an address that is not device memory";
    abort_kernel(warp, op, lane, Fault::WildAddress,
                 fmt::format("{} {} ({:#x})", name_access(op), what, address));
  }
  const auto deed = [&] {
    if (!meant->data)
      return fmt::format("{} in an allocation that was already freed", name_access(op));
    return name_overrun(op, static_cast<int64_t>(address - meant->address), meant->bytes,
                        "an allocation");
  };
  const bool small = address + kOverlookedBytes >= meant->address &&
                     address < meant->address + meant->bytes + kOverlookedBytes;
  if (!small) abort_kernel(warp, op, lane, Fault::OutOfBounds, deed());
  record_fault(warp, op, lane, Fault::OutOfBounds, deed);
  // A vector that hangs over the end still reaches its first elements. Being aligned, it stays
  // within the last page.
  return meant->data && meant->holds(address) ? meant->at(address) : void_bytes(warp, op);
}

std::byte* resolve_global(Warp& warp, const Op& op, unsigned lane, uint64_t address,
                          Footprint*& footprint) {
  if (!footprint || !footprint->region.covers(address, op.bytes)) {
    const Region* region = warp.worker->memory->find(address);
    if (!region || !region->covers(address, op.bytes)) return stray_global(warp, op, lane, address);
    footprint =
        &warp.worker->footprints.try_emplace(region->index, Footprint{*region}).first->second;
  }
  if (op.access != AccessKind::Store) footprint->read.include(address, address + op.bytes);
  if (op.access != AccessKind::Load) footprint->written.include(address, address + op.bytes);
  return footprint->region.at(address);
}

std::byte* resolve_on_chip(Warp& warp, const Op& op, unsigned lane, Place place) {
  const std::span<std::byte> bytes = on_chip(warp, lane, place.space);
  if (fits(bytes, place.address, op.bytes)) return bytes.data() + place.address;
  record_fault(warp, op, lane, Fault::OutOfBounds, [&] {
    return name_overrun(op, static_cast<int32_t>(place.address), bytes.size(),
                        place.space == Space::Shared ? "a shared memory" : "a local memory");
  });
  return void_bytes(warp, op);
}

uint64_t count_distinct(std::span<uint64_t> values) {
  if (!std::ranges::is_sorted(values)) std::ranges::sort(values);
  return std::unique(values.begin(), values.end()) - values.begin();
}

/// Wide accesses are served in halves or quarters of a warp; within each, a bank delivers one
/// word a pass.
uint64_t extra_passes(const std::array<uint64_t, kLanes>& addresses, Mask lanes, unsigned bytes) {
  const unsigned lanes_at_once = kLanes / std::max(bytes / 4, 1U);
  uint64_t extra = 0;
  for (unsigned first = 0; first < kLanes; first += lanes_at_once) {
    std::array<uint64_t, kLanes> words{};
    size_t count = 0;
    for (const unsigned lane : LanesOf{lanes & (first_lanes(lanes_at_once) << first)})
      words[count++] = addresses[lane] / 4;
    std::array<uint8_t, kBanks> passes{};
    for (const uint64_t word : std::span(words.data(), count_distinct({words.data(), count})))
      ++passes[word % kBanks];
    extra += std::max<uint64_t>(std::ranges::max(passes), 1) - 1;
  }
  return extra;
}

}  // namespace

void resolve(Warp& warp, const Op& op, Mask active, LanePointers& pointers) {
  OpCounts& counts = warp.worker->counts[op.index];
  Footprint* footprint = counts.footprint;
  std::array<uint64_t, kLanes> addresses{};
  std::array<uint64_t, kLanes> sectors{};
  size_t global_lanes = 0;
  Mask shared_lanes = 0;
  for (const unsigned lane : LanesOf{active}) {
    const uint64_t address =
        op.narrow_address
            ? static_cast<uint32_t>(warp.lanes<uint32_t>(op.slots[0])[lane] + op.immediate)
            : warp.lanes<uint64_t>(op.slots[0])[lane] + op.immediate;
    const Place place = place_of(op.space, address);
    if ((address & (op.bytes - 1)) != 0) {
      abort_kernel(warp, op, lane, Fault::Misaligned,
                   fmt::format("{} at an address that is {} past a multiple of {}", name_access(op),
                               address % op.bytes, op.bytes));
    }
    addresses[lane] = place.address;
    if (is_global(place.space)) {
      pointers[lane] = resolve_global(warp, op, lane, address, footprint);
      sectors[global_lanes++] = address / kSectorBytes;
    } else {
      pointers[lane] = resolve_on_chip(warp, op, lane, place);
      if (place.space == Space::Shared) shared_lanes |= lane_bit(lane);
    }
  }
  if (!op.narrow_address) counts.footprint = footprint;
  counts.sectors += count_distinct({sectors.data(), global_lanes});
  if (shared_lanes != 0) counts.bank_conflicts += extra_passes(addresses, shared_lanes, op.bytes);
}

std::byte* peek(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes) {
  const Place place = place_of(Space::Generic, address);
  if (is_global(place.space)) {
    const Region* region = warp.worker->memory->find(address);
    return region && region->covers(address, bytes) ? region->at(address) : nullptr;
  }
  const std::span<std::byte> space = on_chip(warp, lane, place.space);
  return fits(space, place.address, bytes) ? space.data() + place.address : nullptr;
}

}  // namespace warpmark::vgpu
