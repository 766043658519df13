#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

/// Host memory for the device's. First touch dominates large runs, so large blocks get huge pages
/// and are kept for the next allocation of their size, which is often the replay's.
namespace warpmark::vgpu {

/// The machine that warpmark runs on has no memory left.
struct HostMemoryShort : std::runtime_error {
  HostMemoryShort() : std::runtime_error("out of memory") {}
};

inline constexpr uint64_t kHugePage = uint64_t{2} << 20;

/// Has a block of that size touched in the background, while the program fills its own array.
void prepare_pages(uint64_t bytes);
/// Gives the spare blocks back, if an allocation of this size is large.
void make_room_for(uint64_t bytes);
/// Zero-filled. For the server's thread only.
std::byte* take_pages(uint64_t bytes);
void return_pages(std::byte* pages, uint64_t bytes);

}  // namespace warpmark::vgpu
