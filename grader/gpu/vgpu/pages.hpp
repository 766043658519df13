#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

/// First touches of host memory dominate large runs, so large blocks get huge pages and are cached
/// for the next allocation of their size, which is often the replay's.
namespace warpmark::vgpu {

struct HostMemoryShort : std::runtime_error {
  HostMemoryShort() : std::runtime_error("out of memory") {}
};

inline constexpr uint64_t kHugePage = uint64_t{2} << 20;

/// Faults a block of that size in on a background thread, while the program fills its own array.
void prepare_pages(uint64_t bytes);
/// Unmaps the cached blocks if an allocation of this size is large.
void make_room_for(uint64_t bytes);
/// Returns zero-filled pages. Only the server's thread may call this.
std::byte* take_pages(uint64_t bytes);
void return_pages(std::byte* pages, uint64_t bytes);

}  // namespace warpmark::vgpu
