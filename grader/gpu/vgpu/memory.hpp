#pragma once

#include <cstddef>
#include <map>
#include <memory>

#include "gpu/trace/trace.hpp"
#include "gpu/vgpu/defined_bytes.hpp"
#include "gpu/vgpu/pages.hpp"

namespace warpmark::vgpu {

struct Region : trace::Allocation {
  /// This is the region's index in the trace's allocations.
  int index = 0;
  /// The pointer is null once the region is freed.
  std::byte* data = nullptr;
  /// The pointer is null where writes are not tracked, as in memory that the host writes directly.
  std::shared_ptr<DefinedBytes> defined;
  bool on_heap = false;
  uint64_t row_bytes = 0;
  uint64_t pitch = 0;

  bool covers(uint64_t at, uint64_t count) const {
    return at - address <= bytes && count <= bytes - (at - address);
  }
  std::byte* at(uint64_t where) const { return data + (where - address); }
};

/// Memory is the device's address space. Allocations lie far apart and addresses are never reused,
/// so that a stray access can be traced to the allocation it was meant for.
class Memory {
 public:
  /// Pinned and managed memory live in `shared_file`; without one, they are private too.
  explicit Memory(int shared_file = -1, bool tracks_definedness = false)
      : shared_file_(shared_file), tracks_definedness_(tracks_definedness) {}
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  /// Returns a zero-filled region, or null if the address space is used up.
  const Region* allocate(trace::MemoryKind kind, uint64_t bytes);
  void set_rows(uint64_t address, uint64_t row_bytes, uint64_t pitch);
  /// Serves a kernel's malloc. Returns null if the heap is full.
  const Region* allocate_on_heap(uint64_t bytes);
  /// Repeats an allocation of another Memory, at the same address.
  const Region& recreate(const trace::Allocation& allocation, int index);
  void release(uint64_t address);

  /// Returns null unless a live region holds the address.
  const Region* find(uint64_t address) const;
  /// Returns the closest region, live or freed, or null if the address is far from all of them.
  const Region* nearest(uint64_t address) const;
  const std::map<uint64_t, Region>& regions() const { return regions_; }
  /// Pinned memory counts as addressable, but not as used.
  uint64_t used_bytes() const { return used_bytes_; }
  uint64_t addressable_bytes() const { return used_bytes_ + pinned_bytes_; }

  static constexpr uint64_t kUsualHeapBytes = uint64_t{8} << 20;
  uint64_t heap_limit = kUsualHeapBytes;
  bool heap_ran_out = false;

 private:
  bool is_shared(const Region& region) const;

  int shared_file_;
  bool tracks_definedness_;
  std::map<uint64_t, Region> regions_;
  uint64_t device_span_ = 0;
  uint64_t shared_span_ = 0;
  uint64_t used_bytes_ = 0;
  uint64_t pinned_bytes_ = 0;
  uint64_t heap_bytes_ = 0;
};

}  // namespace warpmark::vgpu
