#include "gpu/vgpu/pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <thread>
#include <utility>

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kLeastKeptBytes = uint64_t{64} << 20;

std::multimap<uint64_t, std::byte*> kept;

/// This block is being faulted in by the background thread, and may be in use already.
struct {
  std::byte* pages = nullptr;
  uint64_t unclaimed_bytes = 0;
  std::jthread toucher;
} prepared;

}  // namespace

void make_room_for(uint64_t bytes) {
  if (bytes < kLeastKeptBytes) return;
  if (prepared.unclaimed_bytes > 0) {
    prepared.toucher = {};
    kept.emplace(std::exchange(prepared.unclaimed_bytes, 0), prepared.pages);
  }
  for (const auto& [size, pages] : kept) munmap(pages, size);
  kept.clear();
}

void prepare_pages(uint64_t bytes) {
  if (bytes < kLeastKeptBytes) return;
  std::byte* const pages = take_pages(bytes);
  prepared = {pages, bytes, std::jthread([pages, bytes](const std::stop_token& stop) {
                // MADV_POPULATE_WRITE leaves the contents alone. Kernels before 5.14 refuse it.
                constexpr int kPopulate = 23;
                for (uint64_t at = 0; at < bytes && !stop.stop_requested(); at += kHugePage) {
                  if (madvise(pages + at, std::min(kHugePage, bytes - at), kPopulate) != 0) return;
                }
              })};
}

std::byte* take_pages(uint64_t bytes) {
  if (bytes == prepared.unclaimed_bytes) {
    prepared.unclaimed_bytes = 0;
    return prepared.pages;
  }
  if (auto block = kept.extract(bytes)) {
    return static_cast<std::byte*>(std::memset(block.mapped(), 0, bytes));
  }
  make_room_for(bytes);
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw HostMemoryShort();
  if (bytes >= kHugePage) madvise(pages, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(pages);
}

void return_pages(std::byte* pages, uint64_t bytes) {
  if (pages == prepared.pages) prepared.toucher = {};
  // A block whose end was never touched is not worth keeping, and clearing it would touch it all.
  unsigned char resident = 0;
  if (bytes >= kLeastKeptBytes)
    mincore(pages + (bytes - kHugePage) / kHugePage * kHugePage, 1, &resident);
  if ((resident & 1) != 0) {
    kept.emplace(bytes, pages);
  } else {
    munmap(pages, bytes);
  }
}

}  // namespace warpmark::vgpu
