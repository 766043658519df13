#include "vgpu/analyses/shadow.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "vgpu/pages.hpp"

namespace warpmark::vgpu {

ShadowPool::~ShadowPool() {
  for (void* slab : slabs_) std::free(slab);
}

ShadowPage* ShadowPool::take() {
  if (spare_.empty()) {
    auto* const slab = static_cast<ShadowPage*>(std::aligned_alloc(kHugePage, kHugePage));
    if (!slab) throw HostMemoryShort();
    if (!slabs_.empty()) madvise(slab, kHugePage, MADV_HUGEPAGE);
    slabs_.push_back(slab);
    for (size_t i = kHugePage / sizeof(ShadowPage); i-- > 0;) spare_.push_back(slab + i);
  }
  ++in_use_;
  ShadowPage* const page = spare_.back();
  spare_.pop_back();
  return static_cast<ShadowPage*>(std::memset(page, 0, sizeof *page));
}

void ShadowPool::give_back(ShadowPage* page) {
  for (; page; page = page->more) {
    spare_.push_back(page);
    --in_use_;
  }
}

ShadowPage& Shadow::add_page(uint64_t index) {
  if (index >= pages_.size()) pages_.resize(index + 1);
  by_age_.push_back(index);
  return *(pages_[index] = pool_.take());
}

void Shadow::prefetch(uint64_t granule) const {
  const uint64_t index = granule >> ShadowPage::kCellBits;
  if (index >= pages_.size() || !pages_[index]) return;
  const Stamp* first = &pages_[index]->cells[granule % ShadowPage::kCells];
  for (size_t cell = 0; cell < kLanes; cell += 64 / sizeof(Stamp))
    __builtin_prefetch(first + cell, 1);
  __builtin_prefetch(&pages_[index]->more, 1);
}

void Shadow::split(unsigned granule_bits) {
  const unsigned shift = std::exchange(granule_bits_, granule_bits) - granule_bits;
  if (by_age_.empty()) return;
  const std::vector<ShadowPage*> old_pages = std::exchange(pages_, {});
  for (const uint64_t index : std::exchange(by_age_, {})) {
    for (uint64_t part = 0; part < uint64_t{1} << shift; ++part) {
      ShadowPage* fine = &add_page(index << shift | part);
      fine->has_writes = old_pages[index]->has_writes;
      for (const ShadowPage* coarse = old_pages[index]; coarse; coarse = coarse->more) {
        for (size_t cell = 0; cell < ShadowPage::kCells; ++cell)
          fine->cells[cell] = coarse->cells[(part * ShadowPage::kCells + cell) >> shift];
        if (coarse->more) fine = &page_behind(*fine);
      }
    }
    pool_.give_back(old_pages[index]);
  }
}

void Shadow::forget_oldest_page() {
  pool_.give_back(std::exchange(pages_[by_age_.front()], nullptr));
  by_age_.pop_front();
}

void Shadow::clear() {
  while (!by_age_.empty()) forget_oldest_page();
  granule_bits_ = kLargestGranuleBits;
}

}  // namespace warpmark::vgpu
