#include "gpu/vgpu/memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "gpu/protocol/protocol.hpp"
#include "gpu/vgpu/lanes.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kLeastGap = uint64_t{16} << 20;

/// The hardware's heap spends this many extra bytes on each allocation.
constexpr uint64_t kHeapOverhead = 80;

bool is_host_visible(trace::MemoryKind kind) {
  return kind == trace::MemoryKind::Pinned || kind == trace::MemoryKind::Managed;
}

}  // namespace

Memory::~Memory() {
  for (const auto& [address, region] : regions_) release(address);
}

bool Memory::is_shared(const Region& region) const {
  return shared_file_ >= 0 && is_host_visible(region.kind);
}

const Region* Memory::allocate(trace::MemoryKind kind, uint64_t bytes) {
  const uint64_t base = is_host_visible(kind) ? protocol::kSharedBase : protocol::kDeviceBase;
  uint64_t& span = is_host_visible(kind) ? shared_span_ : device_span_;
  const uint64_t gap = round_up(std::max(kLeastGap, bytes * 8), kHugePage);
  if (bytes > protocol::kSharedBytes || span + bytes + 2 * gap > protocol::kSharedBytes)
    return nullptr;
  const uint64_t address = base + span + gap;
  span += round_up(bytes, kHugePage) + 2 * gap;
  return &recreate({address, bytes, kind}, static_cast<int>(regions_.size()));
}

void Memory::set_rows(uint64_t address, uint64_t row_bytes, uint64_t pitch) {
  regions_.at(address).row_bytes = row_bytes;
  regions_.at(address).pitch = pitch;
}

const Region* Memory::allocate_on_heap(uint64_t bytes) {
  if (bytes == 0 || bytes > heap_limit || heap_bytes_ + bytes + kHeapOverhead > heap_limit)
    return nullptr;
  const Region* region = allocate(trace::MemoryKind::Device, bytes);
  if (!region) return nullptr;
  heap_bytes_ += bytes + kHeapOverhead;
  regions_.at(region->address).on_heap = true;
  return region;
}

const Region& Memory::recreate(const trace::Allocation& allocation, int index) {
  Region region{allocation, index};
  if (is_shared(region)) {
    // The pages that were prepared for a device array are of no use to managed memory.
    if (region.kind == trace::MemoryKind::Managed) make_room_for(region.bytes);
    void* data = mmap(nullptr, region.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, shared_file_,
                      static_cast<off_t>(region.address - protocol::kSharedBase));
    if (data == MAP_FAILED) throw HostMemoryShort();
    madvise(data, region.bytes, MADV_HUGEPAGE);
    region.data = static_cast<std::byte*>(data);
  } else {
    region.data = take_pages(region.bytes);
  }
  if (tracks_definedness_ && region.kind == trace::MemoryKind::Device)
    region.defined = std::make_shared<DefinedBytes>(region.bytes);
  (region.kind == trace::MemoryKind::Pinned ? pinned_bytes_ : used_bytes_) += region.bytes;
  return regions_[region.address] = region;
}

void Memory::release(uint64_t address) {
  Region& region = regions_.at(address);
  if (!region.data) return;
  std::byte* const data = std::exchange(region.data, nullptr);
  (region.kind == trace::MemoryKind::Pinned ? pinned_bytes_ : used_bytes_) -= region.bytes;
  if (region.on_heap) heap_bytes_ -= region.bytes + kHeapOverhead;
  region.defined = nullptr;
  if (!is_shared(region)) {
    return_pages(data, region.bytes);
  } else {
    munmap(data, region.bytes);
    fallocate(shared_file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(address - protocol::kSharedBase),
              static_cast<off_t>(round_up(region.bytes, kHugePage)));
  }
}

const Region* Memory::find(uint64_t address) const {
  const auto after = regions_.upper_bound(address);
  if (after == regions_.begin()) return nullptr;
  const Region& region = std::prev(after)->second;
  return region.data && region.holds(address) ? &region : nullptr;
}

const Region* Memory::nearest(uint64_t address) const {
  // This distance covers any 32-bit index into 16-byte elements.
  uint64_t best_distance = uint64_t{1} << 36;
  const Region* best = nullptr;
  const auto consider = [&](const Region& region, uint64_t distance) {
    if (distance >= best_distance) return;
    best_distance = distance;
    best = &region;
  };
  const auto after = regions_.upper_bound(address);
  if (after != regions_.begin()) {
    const Region& before = std::prev(after)->second;
    consider(before, before.holds(address) ? 0 : address - before.address - before.bytes);
  }
  if (after != regions_.end()) consider(after->second, after->first - address);
  return best;
}

}  // namespace warpmark::vgpu
