#include <fmt/format.h>

#include <algorithm>

#include "gpu/protocol/objects.hpp"
#include "gpu/vgpu/runtime/verbs.hpp"

namespace warpmark::vgpu::verbs {
namespace {

using protocol::Timing;
using trace::MemoryKind;

constexpr double kAllocationSeconds = 1e-4;
constexpr uint64_t kMostPinnedBytes = uint64_t{1} << 38;
/// Pages that are never touched cost nothing, and a generous allocation should stay that cheap.
constexpr uint64_t kMostPoisonedBytes = 16 << 20;

uint64_t free_bytes(const Device& device) {
  const uint64_t total = device.gpu.facts.memory_bytes;
  return total - std::min(total, device.memory.used_bytes());
}

void await_device(Device& device) {
  device.timeline.wait_until(device.timeline.device_done());
  device.races.order.host_waits_for_device();
}

/// Allocating and freeing race with any other use, as a write to all of the region does.
Uses all_of(const Region& region) {
  return {{region, Use::Write, ByteSet({region.address, region.address + region.bytes})}};
}

const char* obstacle_to_freeing(const Memory& memory, uint64_t address, bool as_pinned) {
  const Region* region = memory.nearest(address);
  if (!region || !region->holds(address) || region->kind == MemoryKind::Variable)
    return "the pointer is not one that CUDA has allocated";
  if (!region->data) return "the memory was freed before, or by cudaDeviceReset";
  if (region->address != address) return "the pointer is not the start of its allocation";
  if (as_pinned == (region->kind == MemoryKind::Pinned)) return nullptr;
  return as_pinned ? "this memory needs cudaFree" : "pinned memory needs cudaFreeHost";
}

void release(Device& device, uint64_t address) {
  device.memory.release(address);
  device.races.forget(address);
  device.allocations.erase(address);
  device.host_aliases.erase(address);
}

}  // namespace

void allocate(Exchange& x) {
  Device& device = x.device;
  const auto memory = static_cast<protocol::Memory>(x.argument(0));
  const uint64_t bytes = x.call.bytes = x.argument(1);
  const auto timing = static_cast<Timing>(x.argument(2));
  if ((timing == Timing::InStream && !x.check_stream(x.argument(3))) || bytes == 0) return;
  MemoryKind kind = MemoryKind::Device;
  if (memory == protocol::Memory::Pinned) kind = MemoryKind::Pinned;
  if (memory == protocol::Memory::Managed) kind = MemoryKind::Managed;
  const uint64_t most = kind == MemoryKind::Pinned ? kMostPinnedBytes : free_bytes(device);
  const Region* region = bytes <= most ? device.memory.allocate(kind, bytes) : nullptr;
  if (!region)
    return x.refuse(protocol::kOutOfMemory,
                    fmt::format("it asks for {} bytes, and {} are free", bytes, most));
  if (device.settings.poisons_memory && kind == MemoryKind::Device)
    std::fill_n(region->data, std::min(bytes, kMostPoisonedBytes), kPoison);
  if (x.argument(4) <= x.argument(5))
    device.memory.set_rows(region->address, x.argument(4), x.argument(5));
  if (x.argument(6) != 0) device.host_aliases[region->address] = x.argument(6);
  device.allocations[region->address] = timing;
  x.reply.values[0] = x.call.target = region->address;
  x.spend(timing == Timing::Blocking ? kAllocationSeconds : kEnqueueSeconds);
  if (timing == Timing::InStream) x.order(x.argument(3), QueuedWork::Allocation, all_of(*region));
}

void free(Exchange& x) {
  Device& device = x.device;
  const uint64_t address = x.call.target = x.argument(1);
  if (address == 0) return;
  const bool as_pinned = static_cast<protocol::Memory>(x.argument(0)) == protocol::Memory::Pinned;
  if (const char* obstacle = obstacle_to_freeing(device.memory, address, as_pinned))
    return x.refuse(protocol::kInvalidValue, obstacle);
  const Region& region = device.memory.regions().at(address);
  const auto timing = static_cast<Timing>(x.argument(2));
  if (timing == Timing::InStream) {
    if (!x.check_stream(x.argument(3))) return;
    x.order(x.argument(3), QueuedWork::Release, all_of(region));
  } else if (timing == Timing::Blocking && device.allocations[address] == Timing::InStream) {
    // Freeing a pool's memory does not wait for the work that still uses it.
    device.races.touch({address, address + region.bytes}, protocol::Touch::Free, false,
                       x.call.stack);
  } else if (timing == Timing::Blocking) {
    await_device(device);
  }
  if (region.kind != MemoryKind::Device) x.reply.values[0] = region.bytes;
  release(device, address);
}

void pin(Exchange& x) {
  const uint64_t address = x.argument(0);
  if (address == 0 || x.argument(1) == 0)
    return x.refuse(protocol::kInvalidValue, "its range is empty");
  if (x.device.memory.find(address) || x.device.pinned_range_at(address).bytes > 0)
    return x.refuse(protocol::kAlreadyRegistered, "the memory is pinned already");
  x.device.pinned_ranges[address] = x.argument(1);
}

void unpin(Exchange& x) {
  if (x.device.pinned_ranges.erase(x.argument(0)) == 0)
    return x.refuse(protocol::kNotRegistered, "cudaHostRegister was not given this pointer");
  await_device(x.device);
  x.device.races.forget(x.argument(0));
}

void touch(Exchange& x) {
  const ByteRange range{x.argument(0), x.argument(0) + x.argument(1)};
  const auto touch = static_cast<protocol::Touch>(x.argument(2));
  if (range.begin < range.end && touch <= protocol::Touch::Free)
    x.reply.values[0] =
        x.device.races.touch(range, touch, x.argument(3) != 0, x.call.stack) ? 1 : 0;
}

void free_memory(Exchange& x) {
  x.reply.values = {free_bytes(x.device), x.device.gpu.facts.memory_bytes};
}

void limit_heap(Exchange& x) {
  x.device.memory.heap_limit = std::min(x.argument(0), x.device.gpu.facts.memory_bytes);
}

void limit_children(Exchange& x) {
  constexpr uint64_t kMostChildren = 1 << 22;
  x.device.most_children = std::min(x.argument(0), kMostChildren);
}

void create_object(Exchange& x) {
  if (x.payload.size() != sizeof(protocol::Texture)) return x.refuse(protocol::kInvalidValue, "");
  const Region* region = x.device.memory.allocate(MemoryKind::Variable, x.payload.size());
  if (!region) throw HostMemoryShort();
  x.payload.copy(reinterpret_cast<char*>(region->data), region->bytes);
  x.device.objects.insert(x.reply.values[0] = region->address);
}

/// CUDA accepts any handle here.
void destroy_object(Exchange& x) {
  if (x.device.objects.erase(x.argument(0)) > 0) x.device.memory.release(x.argument(0));
}

void reset(Exchange& x) {
  Device& device = x.device;
  await_device(device);
  device.fault = protocol::kSuccess;
  for (const auto& [address, region] : device.memory.regions()) {
    if (region.kind == MemoryKind::Variable && region.data)
      std::fill_n(region.data, region.bytes, std::byte{});
    if (!region.on_heap && !device.allocations.contains(address)) continue;
    if (protocol::is_shared(address)) x.attach(protocol::Guard{address, address + region.bytes});
    release(device, address);
  }
  for (const auto& [number, image] : device.images) image->initialise_variables(device.memory);
  device.pinned_ranges.clear();
  device.memory.heap_limit = Memory::kUsualHeapBytes;
  device.most_children = protocol::kUsualPendingLaunches;
  device.timeline.destroy_streams_and_events();
}

}  // namespace warpmark::vgpu::verbs
