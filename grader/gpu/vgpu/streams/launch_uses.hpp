#pragma once

#include <array>
#include <map>
#include <memory>

#include "gpu/vgpu/run/execute.hpp"
#include "gpu/vgpu/streams/use.hpp"

namespace warpmark::vgpu {

/// Collects the exact bytes that a launch uses, since the pieces of two launches may interleave.
class LaunchUses : public Observer {
 public:
  explicit LaunchUses(const Kernel& kernel) : kernel_(kernel), latest_(kernel.ops.size()) {}

  void on_block_start(const Block& /*block*/) override {}
  void on_access(Warp& warp, const Op& op, const Request& request) override;

  Uses collect(const Execution& execution);

 private:
  class Bitmap {
   public:
    void set(uint64_t begin, uint64_t end);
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
  };
  struct Latest {
    int region = -1;
    Marks* marks = nullptr;
    /// A range that is queued for these marks is superseded by the same range for `marks`.
    Marks* covered = nullptr;
  };
  struct Queued {
    Marks* marks = nullptr;
    ByteRange range;
  };

  void mark_slowly(const Op& op, const Request& request);
  void flush();

  const Kernel& kernel_;
  std::map<int, std::array<Marks, Use::kWays>> marks_;
  std::vector<Latest> latest_;
  /// Ranges are marked in batches, so that the CPU can fetch their bits side by side.
  std::array<Queued, 256> queue_;
  size_t queued_ = 0;
};

}  // namespace warpmark::vgpu
