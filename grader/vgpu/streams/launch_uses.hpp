#pragma once

#include <array>
#include <map>
#include <memory>

#include "vgpu/run/execute.hpp"
#include "vgpu/streams/use.hpp"

namespace warpmark::vgpu {

/// Collects the exact bytes that a launch uses, since the pieces of two launches may interleave.
class LaunchUses : public Observer {
 public:
  explicit LaunchUses(const Kernel& kernel) : kernel_(kernel), latest_(kernel.ops.size()) {}

  void on_block_start(const Block& /*block*/) override {}
  void on_access(Warp& warp, const Op& op, const Request& request) override;

  Uses collect(const Execution& execution) const;

 private:
  /// One bit for each byte of a region, in pages that are made when they are first needed.
  class Marks {
   public:
    void mark(uint64_t begin, uint64_t end);
    ByteSet as_set(uint64_t base) const;

   private:
    static constexpr uint64_t kPageWords = 1024;
    std::vector<std::unique_ptr<std::array<uint64_t, kPageWords>>> pages_;
  };
  struct Latest {
    int region = -1;
    Marks* marks = nullptr;
  };

  const Kernel& kernel_;
  /// By region index.
  std::map<int, std::array<Marks, Use::kWays>> marks_;
  /// For each operation.
  std::vector<Latest> latest_;
};

}  // namespace warpmark::vgpu
