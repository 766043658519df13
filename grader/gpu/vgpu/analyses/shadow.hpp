#pragma once

#include <array>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "gpu/vgpu/analyses/stamp.hpp"

namespace warpmark::vgpu {

struct ShadowPage {
  static constexpr unsigned kCellBits = 9;
  static constexpr size_t kCells = size_t{1} << kCellBits;

  /// Accesses of one of the first two kinds cannot race with each other.
  using Contents = uint8_t;
  static constexpr Contents kLoads = 1;
  static constexpr Contents kAtomics = 2;
  static constexpr Contents kWrites = 4;
  static constexpr Contents contents_of(Stamp stamp) {
    return (stamp & StampFormat::kWrites) != 0 ? kWrites : kLoads;
  }

  std::array<Stamp, kCells> cells;
  /// The next page in the chain holds a further stamp for each granule.
  ShadowPage* more;
  /// The contents are valid in the first page of a chain only.
  Contents contents;
};

class ShadowPool {
 public:
  ShadowPool() = default;
  ShadowPool(const ShadowPool&) = delete;
  ShadowPool& operator=(const ShadowPool&) = delete;
  ~ShadowPool();

  /// Returns a page whose first `cells` are zero.
  ShadowPage* take(size_t cells);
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
  Shadow(ShadowPool& pool, uint64_t array_bytes) : pool_(pool), array_bytes_(array_bytes) {}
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
    return page.more ? *page.more : *(page.more = pool_.take(cells_used()));
  }

  /// Until a page is allocated, one stamp stands for each 32 of its granules: that of the first of
  /// a warp's consecutive lanes. Returns none if the runs are not aligned, or a page has any of
  /// them.
  std::span<Stamp> runs_at(uint64_t granule, uint64_t count) {
    const uint64_t run = granule / kLanes;
    if (granule % kLanes != 0 || run % ShadowPage::kCells + count > ShadowPage::kCells) return {};
    for (uint64_t index = granule >> ShadowPage::kCellBits;
         index < pages_.size() && index << ShadowPage::kCellBits < granule + count * kLanes;
         ++index) {
      if (pages_[index]) return {};
    }
    const uint64_t table = run >> ShadowPage::kCellBits;
    ShadowPage& runs = table < runs_.size() && runs_[table] ? *runs_[table] : add_runs(table);
    return {&runs.cells[run % ShadowPage::kCells], count};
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

  /// A small array, as in shared memory, needs only the start of a page to be cleared.
  size_t cells_used() const {
    return std::min<uint64_t>((array_bytes_ >> granule_bits_) + 1, ShadowPage::kCells);
  }
  size_t runs_used() const;
  ShadowPage& add_page(uint64_t index);
  ShadowPage& add_runs(uint64_t table);
  void split(unsigned granule_bits);

  ShadowPool& pool_;
  const uint64_t array_bytes_;
  unsigned granule_bits_ = kLargestGranuleBits;
  std::vector<ShadowPage*> pages_;
  std::vector<ShadowPage*> runs_;
  std::deque<uint64_t> by_age_;
};

}  // namespace warpmark::vgpu
