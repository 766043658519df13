#include "vgpu/pages.hpp"

#include <sys/mman.h>

#include <cstring>
#include <map>

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kLeastKeptBytes = uint64_t{64} << 20;

std::multimap<uint64_t, std::byte*> kept;

}  // namespace

std::byte* take_pages(uint64_t bytes) {
  if (auto block = kept.extract(bytes)) return static_cast<std::byte*>(std::memset(block.mapped(), 0, bytes));
  if (bytes >= kLeastKeptBytes) {
    for (const auto& [size, pages] : kept) munmap(pages, size);
    kept.clear();
  }
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw HostMemoryShort();
  if (bytes >= kHugePage) madvise(pages, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(pages);
}

void return_pages(std::byte* pages, uint64_t bytes) {
  // A block whose end was never touched is not worth keeping, and clearing it would touch it all.
  unsigned char resident = 0;
  if (bytes >= kLeastKeptBytes) mincore(pages + (bytes - kHugePage) / kHugePage * kHugePage, 1, &resident);
  if ((resident & 1) != 0) {
    kept.emplace(bytes, pages);
  } else {
    munmap(pages, bytes);
  }
}

}  // namespace warpmark::vgpu
