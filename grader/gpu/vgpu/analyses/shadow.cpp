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

ShadowPage* ShadowPool::take(size_t cells) {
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
  std::fill_n(page->cells.begin(), cells, 0);
  page->more = nullptr;
  page->contents = 0;
  return page;
}

void ShadowPool::release(ShadowPage* page) {
  for (; page; page = page->more) {
    spare_.push_back(page);
    --in_use_;
  }
}

size_t Shadow::runs_used() const {
  return std::min<uint64_t>(round_up(array_bytes_ / kLanes + 1, kRunsPerPage), ShadowPage::kCells);
}

ShadowPage& Shadow::add_page(uint64_t index) {
  if (index >= pages_.size()) pages_.resize(index + 1);
  by_age_.push_back(index);
  ShadowPage& page = *(pages_[index] = pool_.take(cells_used()));
  const uint64_t table = index * kRunsPerPage >> ShadowPage::kCellBits;
  for (size_t run = 0; run < kRunsPerPage && table < runs_.size() && runs_[table]; ++run) {
    const Stamp first =
        std::exchange(runs_[table]->cells[index * kRunsPerPage % ShadowPage::kCells + run], 0);
    if (first == 0) continue;
    std::iota(&page.cells[run * kLanes], &page.cells[run * kLanes] + kLanes, first);
    page.contents |= ShadowPage::contents_of(first);
  }
  return page;
}

ShadowPage& Shadow::add_runs(uint64_t table) {
  if (table >= runs_.size()) runs_.resize(table + 1);
  return *(runs_[table] = pool_.take(runs_used()));
}

void Shadow::split(unsigned granule_bits) {
  for (uint64_t table = 0; table < runs_.size(); ++table) {
    for (uint64_t run = 0; runs_[table] && run < runs_used(); ++run) {
      if (runs_[table]->cells[run] != 0)
        add_page((table * ShadowPage::kCells + run) / kRunsPerPage);
    }
  }
  const unsigned shift = std::exchange(granule_bits_, granule_bits) - granule_bits;
  if (by_age_.empty()) return;
  const std::vector<ShadowPage*> old_pages = std::exchange(pages_, {});
  for (const uint64_t index : std::exchange(by_age_, {})) {
    for (uint64_t part = 0;
         part < uint64_t{1} << shift &&
         (index << shift | part) << ShadowPage::kCellBits <= array_bytes_ >> granule_bits;
         ++part) {
      ShadowPage* fine = &add_page(index << shift | part);
      fine->contents = old_pages[index]->contents;
      for (const ShadowPage* coarse = old_pages[index]; coarse; coarse = coarse->more) {
        for (size_t cell = 0; cell < cells_used(); ++cell)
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
  for (const uint64_t index : by_age_) pool_.release(std::exchange(pages_[index], nullptr));
  by_age_.clear();
  for (ShadowPage* table : runs_) pool_.release(table);
  runs_.clear();
  granule_bits_ = kLargestGranuleBits;
}

}  // namespace warpmark::vgpu
