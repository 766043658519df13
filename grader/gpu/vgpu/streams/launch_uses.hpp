#pragma once

#include <array>
#include <map>
#include <memory>

#include "gpu/vgpu/run/state.hpp"
#include "gpu/vgpu/streams/use.hpp"

namespace warpmark::vgpu {

Use::Way way_of(const Kernel& kernel, const Op& op);

/// Collects the exact bytes that a launch uses, since the pieces of two launches may interleave.
class LaunchUses : public Observer {
 public:
  explicit LaunchUses(const Kernel& kernel) : kernel_(kernel), latest_(kernel.ops.size()) {}

  bool sees(const Op& op) const override { return op.space != ptx::Space::Shared; }
  void on_access(Warp& warp, const Op& op, const Request& request) override;

  /// Returns true only if the launch has written all of the range, which lies within the region.
  bool has_written(const Region& region, ByteRange range);
  Uses collect();

 private:
  class Bitmap {
   public:
    void set(uint64_t begin, uint64_t end);
    void prefetch(uint64_t bit) const;
    bool has(uint64_t begin, uint64_t end) const;
    void list(uint64_t base, uint64_t unit, std::vector<ByteRange>& ranges) const;

   private:
    static constexpr uint64_t kPageWords = 256;
    uint64_t& word(uint64_t index);
    void add_page(uint64_t index);

    std::vector<std::unique_ptr<std::array<uint64_t, kPageWords>>> pages_;
  };
  /// Most accesses cover whole sectors, and a bit for each of those stays in the CPU's cache.
  struct Marks {
    void mark(uint64_t begin, uint64_t end);
    ByteSet as_set(uint64_t base) const;

    Bitmap sectors;
    Bitmap bytes;
    /// The last request starts here in the queue, unless that has been flushed.
    size_t first_tile = 0;
  };
  struct RegionMarks {
    trace::Allocation memory;
    std::array<Marks, Use::kWays> ways;
  };
  struct Latest {
    int region = -1;
    Marks* marks = nullptr;
    size_t first_tile = 0;
  };
  /// A tile has a row for each warp of a request, and widens as the next blocks continue it.
  struct Tile {
    Marks* marks = nullptr;
    uint64_t begin = 0;
    int64_t width = 0;
    int32_t pitch = 0;
    uint32_t rows = 0;
  };

  void choose_marks(const Op& op, const Region& region);
  void flush();

  const Kernel& kernel_;
  std::map<int, RegionMarks> marks_;
  std::vector<Latest> latest_;
  /// Tiles are marked in batches, so that the CPU can fetch their bits side by side.
  std::array<Tile, 256> queue_;
  size_t queued_ = 0;
};

}  // namespace warpmark::vgpu
