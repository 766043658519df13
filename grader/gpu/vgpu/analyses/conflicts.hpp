#pragma once

#include <optional>

#include "gpu/vgpu/analyses/stamp.hpp"

namespace warpmark::vgpu {

/// Decides whether two accesses to the same bytes that nothing orders are a mistake, and reports
/// those that are.
class Conflicts {
 public:
  explicit Conflicts(const Kernel& kernel);

  /// From how the two instructions, and the word, are declared and used. One of them writes.
  std::optional<trace::Fault::Kind> judge(uint32_t earlier_op, uint32_t later_op,
                                          trace::Fault::Reach reach, bool is_flag) const;

  void report(trace::Fault::Kind kind, const Moment& earlier, uint32_t earlier_op, Warp& warp,
              const Op& op, const Request& request, unsigned lane);
  /// Whether it has raced so often that more of it would only cost time.
  bool has_raced_enough(const Op& op) const { return has_raced_enough_[op.index] != 0; }

 private:
  bool is_check_before_update(uint32_t load, uint32_t update) const;
  std::string_view hint_for(const Op& earlier, const Op& later, trace::Fault::Reach reach) const;

  const Kernel& kernel_;
  /// By operation: it polls, or is a load beside one that does, and is repeated with that.
  std::vector<char> watches_flag_;
  bool has_polls_ = false;
  bool has_locks_ = false;
  std::vector<char> has_raced_enough_;
};

trace::Fault::Reach reach_between(const Moment& earlier, const Warp& warp);

/// Whether the lane is about to store what is there already, or what the lane before it stores
/// there.
bool stores_same_value(const Warp& warp, const Op& op, const Request& request, unsigned lane);

}  // namespace warpmark::vgpu
