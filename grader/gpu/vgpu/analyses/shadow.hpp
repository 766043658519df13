#pragma once

#include <array>
#include <deque>
#include <memory>
#include <vector>

#include "gpu/vgpu/analyses/stamp.hpp"

namespace warpmark::vgpu {

struct ShadowPage {
  static constexpr unsigned kCellBits = 9;
  static constexpr size_t kCells = size_t{1} << kCellBits;

  std::array<Stamp, kCells> cells;
  /// The next page in the chain holds a further stamp for each granule.
  ShadowPage* more;
  /// The flag is valid in the first page of a chain only.
  bool has_writes;
};

class ShadowPool {
 public:
  ShadowPool() = default;
  ShadowPool(const ShadowPool&) = delete;
  ShadowPool& operator=(const ShadowPool&) = delete;
  ~ShadowPool();

  /// Returns a zeroed page.
  ShadowPage* take();
  void release(ShadowPage* page);

  uint64_t bytes_in_use() const { return in_use_ * sizeof(ShadowPage); }

 private:
  std::vector<void*> slabs_;
  std::vector<ShadowPage*> spare_;
  uint64_t in_use_ = 0;
};

/// Keeps the latest accesses to each granule of an array. A granule is the smallest access's size.
class Shadow {
 public:
  explicit Shadow(ShadowPool& pool) : pool_(pool) {}
  Shadow(const Shadow&) = delete;
  Shadow& operator=(const Shadow&) = delete;
  ~Shadow() { clear(); }

  /// Makes the granules small enough for such an access, and returns log2 of their size.
  unsigned fit(unsigned access_bytes) {
    if (access_bytes < 1U << granule_bits_) split(std::countr_zero(access_bytes));
    return granule_bits_;
  }

  ShadowPage& page_of(uint64_t granule) {
    const uint64_t index = granule >> ShadowPage::kCellBits;
    return index < pages_.size() && pages_[index] ? *pages_[index] : add_page(index);
  }
  ShadowPage& page_behind(ShadowPage& page) {
    return page.more ? *page.more : *(page.more = pool_.take());
  }

  /// Until a page is allocated, one stamp stands for each 32 of its granules: that of the first of
  /// a warp's consecutive lanes. Returns null if the page exists.
  Stamp* run_at(uint64_t granule) {
    const uint64_t index = granule >> ShadowPage::kCellBits;
    if (index < pages_.size() && pages_[index]) return nullptr;
    const uint64_t run = granule / kLanes;
    const uint64_t table = run >> ShadowPage::kCellBits;
    return &(table < runs_.size() && runs_[table] ? *runs_[table] : add_runs(table))
                .cells[run % ShadowPage::kCells];
  }

  void prefetch_run(uint64_t granule) const {
    const uint64_t run = granule / kLanes;
    const uint64_t table = run >> ShadowPage::kCellBits;
    if (table < runs_.size() && runs_[table])
      __builtin_prefetch(&runs_[table]->cells[run % ShadowPage::kCells], 1);
  }

  size_t page_count() const { return by_age_.size(); }
  void forget_oldest_page();
  void clear();

 private:
  static constexpr unsigned kLargestGranuleBits = 4;

  ShadowPage& add_page(uint64_t index);
  ShadowPage& add_runs(uint64_t table);
  void split(unsigned granule_bits);

  ShadowPool& pool_;
  unsigned granule_bits_ = kLargestGranuleBits;
  std::vector<ShadowPage*> pages_;
  std::vector<ShadowPage*> runs_;
  std::deque<uint64_t> by_age_;
};

}  // namespace warpmark::vgpu
