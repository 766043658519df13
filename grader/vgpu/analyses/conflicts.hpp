#pragma once

#include <optional>

#include "vgpu/analyses/stamp.hpp"

namespace warpmark::vgpu {

/// Decides whether two accesses to the same bytes that nothing orders are a mistake, and reports
/// those that are.
class Conflicts {
 public:
  explicit Conflicts(const Kernel& kernel);

  /// From how the two instructions are declared and used. At least one of them writes.
  std::optional<trace::Fault::Kind> judge(uint32_t earlier_op, uint32_t later_op,
                                          bool same_warp) const;

  void report(trace::Fault::Kind kind, const Moment& earlier, uint32_t earlier_op, Warp& warp,
              const Op& op, const Request& request, unsigned lane);
  /// Whether it has raced so often that more of it would only cost time.
  bool has_raced_enough(const Op& op) const { return has_raced_enough_[op.index] != 0; }

 private:
  bool is_check_before_update(uint32_t load, uint32_t update) const;

  const Kernel& kernel_;
  /// It has fences or waits for flags, so its volatile accesses may be ordered in ways of its own.
  bool synchronises_by_hand_;
  std::vector<char> has_raced_enough_;
};

/// Whether the lane is about to store what is there already, or what the lane before it stores
/// there.
bool stores_same_value(const Warp& warp, const Op& op, const Request& request, unsigned lane);

}  // namespace warpmark::vgpu
