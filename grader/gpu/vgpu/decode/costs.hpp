#pragma once

#include <set>
#include <span>

#include "gpu/vgpu/decode/registers.hpp"
#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// Estimates the cost of each instruction's machine code, in the order of the Flow. Within a basic
/// block, the assembler is assumed to overlap whatever is independent.
class CostEstimator {
 public:
  explicit CostEstimator(const std::vector<RegisterUse>& uses)
      : uses_(uses), values_(uses.size()) {}

  void begin_block();
  /// Puts the cost on one of the operations that the instruction was decoded into.
  void add(const ptx::Instruction& instruction, std::span<const Op> ops, std::span<OpNotes> notes);

 private:
  struct Time {
    double cycles = 0;
    double trips = 0;
  };

  bool merges_with_earlier_load(const ptx::Instruction& instruction, const Op& op);

  const std::vector<RegisterUse>& uses_;
  std::vector<Time> values_;
  /// The warp has come as far as `now_`, and no instruction can be moved before `floor_`.
  Time now_;
  Time floor_;
  double issued_ = 0;
  /// Each shared load since `floor_` is recorded by its base register and 16-byte window.
  std::set<std::pair<uint64_t, int64_t>> windows_;
};

}  // namespace warpmark::vgpu
