#include "gpu/vgpu/run/lane_access.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "gpu/vgpu/run/faults.hpp"
#include "gpu/vgpu/run/shared_places.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

using ptx::Space;
using trace::Fault;

/// Hardware maps memory in pages of this size, and so overlooks an overrun within one.
constexpr uint64_t kOverlookedBytes = uint64_t{2} << 20;

struct Place {
  Space space;
  uint64_t address;
};

Place place_of(Space space, uint64_t address) {
  if (space == Space::Const) return {Space::Global, address};
  if (space != Space::Generic) return {space, address};
  if (address - kSharedWindow < kWindowBytes) return {Space::Shared, address - kSharedWindow};
  if (address - kLocalWindow < kWindowBytes) return {Space::Local, address - kLocalWindow};
  if (address - kParamWindow < kWindowBytes) return {Space::Param, address - kParamWindow};
  return {Space::Global, address};
}

bool fits(uint64_t offset, uint64_t count, uint64_t size) {
  return offset <= size && count <= size - offset;
}

struct OnChip {
  std::span<std::byte> space;
  uint64_t offset = 0;
  uint64_t array_offset = 0;
  uint64_t array_bytes = 0;
  const OnChipArray* array = nullptr;

  bool in_array(uint64_t count) const { return fits(offset - array_offset, count, array_bytes); }
  std::byte* bytes(uint64_t count) const {
    return fits(offset, count, space.size()) ? space.data() + offset : nullptr;
  }
};

uint64_t frame_holding(const Warp& warp, unsigned lane, const OnChipArray& array, uint64_t offset) {
  uint64_t frame = 0;
  bool found = false;
  for (const Activation& activation : warp.calls[lane]) {
    if (activation.function->address != array.function) continue;
    if (!std::exchange(found, true) || activation.frame <= offset) frame = activation.frame;
  }
  return frame;
}

OnChip on_chip(Warp& warp, unsigned lane, Place place) {
  if (place.space == Space::Param) {
    const std::string& parameters = warp.grid().parameters;
    return {{std::bit_cast<std::byte*>(parameters.data()), parameters.size()},
            place.address,
            0,
            parameters.size()};
  }
  if (place.space == Space::Shared) {
    const SharedPlace at = shared_place_of(warp, place.address);
    if (!at.array) return {at.owner->shared, place.address};
    return {at.owner->shared, place.address - at.origin, at.array->offset, at.array_bytes,
            at.array};
  }
  const std::span<std::byte> space = warp.local[lane];
  const auto& arrays = warp.kernel().local_arrays;
  const size_t index = OnChipArray::index_at(place.address);
  if (index >= arrays.size()) return {space, place.address, 0, space.size()};
  const OnChipArray& array = arrays[index];
  const uint64_t offset = place.address - OnChipArray::tag(index);
  return {space, offset, frame_holding(warp, lane, array, offset) + array.offset, array.bytes,
          &array};
}

std::string name_overrun(const Op& op, uint64_t offset, uint64_t size, std::string_view what) {
  if (offset < size) {
    return fmt::format("{} at byte {} of {}, which holds only {}", name_access(op), offset, what,
                       counted(size, "byte"));
  }
  return fmt::format("{} at element {} of {}, which holds {} such elements ({} bytes)",
                     name_access(op), static_cast<int64_t>(offset) / op.bytes, what,
                     size / op.bytes, size);
}

std::byte* void_bytes(Warp& warp, const Op& op) {
  // Loads and stores never share an operation, so a load cannot see what a store left.
  if (op.access != AccessKind::Store) warp.worker->void_bytes = {};
  return warp.worker->void_bytes.data();
}

std::string_view null_pointer_hint(const Memory& memory) {
  if (memory.heap_ran_out) {
    return "The device's heap is full, so malloc or new in a kernel gave null. Check what they "
           "return, free what is done with, or raise the 8 MiB with "
           "cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes) before the first launch.";
  }
  return "The pointer was never set, or its allocation failed. Check what cudaMalloc returns, and "
         "that it is given the address of this very pointer.";
}

std::string_view overrun_hint(const Region& meant) {
  if (meant.data) return meant.pitch > 0 ? kPitchHint : "";
  if (meant.on_heap) return "Call free or delete only after the last use by any thread.";
  return "This memory was freed before the kernel ran. Call cudaFree after the last launch that "
         "uses it. A destructor may free it early, when its object or a copy of it goes out of "
         "scope.";
}

std::byte* stray_global(Warp& warp, const Op& op, unsigned lane, uint64_t address) {
  const Region* meant = warp.worker->memory->nearest(address);
  if (!meant) {
    const bool is_null = address < kOverlookedBytes;
    const char* what =
        is_null ? "through a null pointer" : "at an address that is not device memory";
    // The message leaves out the address, since the host's addresses change from run to run.
    abort_kernel(warp, op, lane, Fault::WildAddress, fmt::format("{} {}", name_access(op), what),
                 is_null ? null_pointer_hint(*warp.worker->memory) : "");
  }
  const auto action = [&] {
    if (!meant->data)
      return fmt::format("{} in an allocation that was already freed", name_access(op));
    return name_overrun(op, address - meant->address, meant->bytes, "an allocation");
  };
  const bool small = address + kOverlookedBytes >= meant->address &&
                     address < meant->address + meant->bytes + kOverlookedBytes;
  if (!small) abort_kernel(warp, op, lane, Fault::OutOfBounds, action(), overrun_hint(*meant));
  record_fault(warp, op, lane, Fault::OutOfBounds, action, overrun_hint(*meant));
  if (!meant->data || !meant->holds(address)) return void_bytes(warp, op);
  // A vector that hangs over the end still reaches its first elements. Being aligned, it stays
  // within the last page.
  const uint64_t offset = address - meant->address;
  if (meant->defined && op.access != AccessKind::Load)
    meant->defined->define(offset, meant->bytes - offset);
  find_footprint(*warp.worker, address)->include(op.access, address, meant->address + meant->bytes);
  return meant->at(address);
}

/// An overrun reaches the neighbouring array, as it does on hardware.
std::byte* stray_on_chip(Warp& warp, const Op& op, unsigned lane, Space space, const OnChip& at) {
  record_fault(warp, op, lane, Fault::OutOfBounds, [&] {
    const char* kind = space == Space::Shared ? "shared" : "local";
    if (!at.array) return fmt::format("{} far outside the {} memory", name_access(op), kind);
    return name_overrun(op, at.offset - at.array_offset, at.array_bytes, at.array->name);
  });
  std::byte* const bytes = at.bytes(op.bytes);
  return bytes && space != Space::Param ? bytes : void_bytes(warp, op);
}

/// Sets `pointer`, and returns a key that is equal for lanes that can form one request. The key is
/// 0 if there is nothing to count or to observe.
uint64_t resolve_lane(Warp& warp, const Op& op, unsigned lane, std::byte*& pointer) {
  const uint64_t address = address_of(warp, op, lane);
  if ((address & (op.bytes - 1)) != 0) {
    abort_kernel(warp, op, lane, Fault::Misaligned,
                 fmt::format("{} at an address that is {} past a multiple of {}", name_access(op),
                             address % op.bytes, op.bytes));
  }
  const Place place = place_of(op.space, address);
  if (place.space == Space::Global) {
    const Region* region = warp.worker->memory->find(address);
    const bool within = region && region->covers(address, op.bytes);
    pointer = within ? region->at(address) : stray_global(warp, op, lane, address);
    return within ? region->address + ((address - region->address) >> kStretchBits) : 0;
  }
  const OnChip at = on_chip(warp, lane, place);
  pointer = at.in_array(op.bytes) ? at.bytes(op.bytes) : nullptr;
  if (pointer) return place.space == Space::Shared ? OnChipArray::index_at(place.address) + 1 : 0;
  pointer = stray_on_chip(warp, op, lane, place.space, at);
  return 0;
}

/// Hardware moves the sectors of an overrun like any others.
void count_stray_sectors(Warp& warp, const Op& op, Mask active, Mask within) {
  for (const unsigned lane : LanesOf{active & ~within}) {
    const uint64_t address = address_of(warp, op, lane);
    if (op.space == Space::Const || place_of(op.space, address).space != Space::Global) continue;
    bool is_new = true;
    for (const unsigned other : LanesOf{within | (active & first_lanes(lane))})
      is_new &= address_of(warp, op, other) / kSectorBytes != address / kSectorBytes;
    if (!is_new) continue;
    ++warp.states[op.index].counts.sectors;
    ++warp.states[op.index].counts.ideal_sectors;
  }
}

/// Threads mostly index their local arrays alike, and without calls their frames lie alike too.
bool resolve_alike(Warp& warp, const Op& op, Mask active, LanePointers& pointers) {
  if (op.space != Space::Local || !warp.kernel().call_sites.empty()) return false;
  const unsigned lead = first_lane(active);
  const uint64_t address = address_of(warp, op, lead);
  if ((active &
       lanes_where([&](unsigned lane) { return address_of(warp, op, lane) != address; })) != 0)
    return false;
  const OnChip at = on_chip(warp, lead, {Space::Local, address});
  if ((address & (op.bytes - 1)) != 0 || !at.in_array(op.bytes) || !at.bytes(op.bytes))
    return false;
  for (const unsigned lane : LanesOf{active}) pointers[lane] = &warp.local[lane][at.offset];
  return true;
}

}  // namespace

void resolve_lanes(Warp& warp, const Op& op, Mask active, LanePointers& pointers) {
  if (resolve_alike(warp, op, active, pointers)) return;
  ++warp.worker->slow_operations;
  std::array<uint64_t, kLanes> keys{};
  Mask pending = 0;
  for (const unsigned lane : LanesOf{active}) {
    keys[lane] = resolve_lane(warp, op, lane, pointers[lane]);
    if (keys[lane] != 0) pending |= lane_bit(lane);
  }
  if (pending != active) count_stray_sectors(warp, op, active, pending);
  while (pending != 0) {
    Mask together = 0;
    for (const unsigned lane : LanesOf{pending})
      together |= keys[lane] == keys[first_lane(pending)] ? lane_bit(lane) : 0;
    request_together(warp, op, together);
    pending &= ~together;
  }
}

std::byte* peek(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes) {
  const Place place = place_of(Space::Generic, address);
  if (place.space != Space::Global) return on_chip(warp, lane, place).bytes(bytes);
  const Region* region = warp.worker->memory->find(address);
  return region && region->covers(address, bytes) ? region->at(address) : nullptr;
}

}  // namespace warpmark::vgpu
