#include "gpu/vgpu/analyses/shadow.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>

#include "gpu/vgpu/pages.hpp"

namespace warpmark::vgpu {

constexpr size_t kRunsPerPage = ShadowPage::kCells / kLanes;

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

void ShadowPool::release(ShadowPage* page) {
  for (; page; page = page->more) {
    spare_.push_back(page);
    --in_use_;
  }
}

ShadowPage& Shadow::add_page(uint64_t index) {
  if (index >= pages_.size()) pages_.resize(index + 1);
  by_age_.push_back(index);
  ShadowPage& page = *(pages_[index] = pool_.take());
  const uint64_t table = index * kRunsPerPage >> ShadowPage::kCellBits;
  for (size_t run = 0; run < kRunsPerPage && table < runs_.size() && runs_[table]; ++run) {
    const Stamp first =
        std::exchange(runs_[table]->cells[index * kRunsPerPage % ShadowPage::kCells + run], 0);
    if (first == 0) continue;
    std::iota(&page.cells[run * kLanes], &page.cells[run * kLanes] + kLanes, first);
    page.has_writes |= (first & StampFormat::kWrites) != 0;
  }
  return page;
}

ShadowPage& Shadow::add_runs(uint64_t table) {
  if (table >= runs_.size()) runs_.resize(table + 1);
  return *(runs_[table] = pool_.take());
}

void Shadow::split(unsigned granule_bits) {
  for (uint64_t table = 0; table < runs_.size(); ++table) {
    for (uint64_t run = 0; runs_[table] && run < ShadowPage::kCells; ++run) {
      if (runs_[table]->cells[run] != 0)
        add_page((table * ShadowPage::kCells + run) / kRunsPerPage);
    }
  }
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
    pool_.release(old_pages[index]);
  }
}

void Shadow::forget_oldest_page() {
  pool_.release(std::exchange(pages_[by_age_.front()], nullptr));
  by_age_.pop_front();
}

void Shadow::clear() {
  while (!by_age_.empty()) forget_oldest_page();
  for (ShadowPage* table : runs_) pool_.release(table);
  runs_.clear();
  granule_bits_ = kLargestGranuleBits;
}

}  // namespace warpmark::vgpu
