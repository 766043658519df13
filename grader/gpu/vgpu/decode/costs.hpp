#pragma once

#include <set>
#include <span>

#include "gpu/vgpu/decode/registers.hpp"
#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// Estimates what the machine code for each instruction costs, taking them in the order of the
/// flow. Within a basic block, the assembler is assumed to overlap whatever is independent.
class CostEstimator {
 public:
  explicit CostEstimator(const std::vector<RegisterUse>& uses)
      : uses_(uses), values_(uses.size()) {}

  void begin_block();
  /// Puts the cost on one of the operations that the instruction was decoded into.
  void add(const ptx::Instruction& instruction, std::span<const Op> ops, std::span<OpNotes> notes);

 private:
  /// When a value is there: in cycles, and in trips to global memory.
  struct Time {
    double cycles = 0;
    double trips = 0;
  };

  bool merges_with_earlier_load(const ptx::Instruction& instruction, const Op& op);

  const std::vector<RegisterUse>& uses_;
  std::vector<Time> values_;
  /// How far the warp has come, and the point before which nothing can be moved.
  Time now_;
  Time floor_;
  double issued_ = 0;
  /// Shared loads since then: the base register and the 16 bytes.
  std::set<std::pair<uint64_t, int64_t>> windows_;
};

}  // namespace warpmark::vgpu
