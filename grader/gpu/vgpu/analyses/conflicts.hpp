#pragma once

#include <optional>

#include "gpu/vgpu/analyses/stamp.hpp"

namespace warpmark::vgpu {

/// Decides whether two unordered accesses to the same bytes are a mistake, and reports them.
class Conflicts {
 public:
  explicit Conflicts(const Kernel& kernel);

  /// Returns nothing for a harmless pair. One of the two operations must write.
  std::optional<trace::Fault::Kind> judge(uint32_t earlier_op, uint32_t later_op,
                                          trace::Fault::Reach reach, bool is_flag) const;

  void report(trace::Fault::Kind kind, const Moment& earlier, uint32_t earlier_op, Warp& warp,
              const Op& op, const Request& request, unsigned lane);
  bool has_raced_enough(const Op& op) const { return has_raced_enough_[op.index] != 0; }

 private:
  bool is_check_before_update(uint32_t load, uint32_t update) const;
  std::string_view hint_for(const Op& earlier, const Op& later, trace::Fault::Reach reach) const;

  const Kernel& kernel_;
  /// An operation is marked if it polls, or is a load that is repeated along with a polling load.
  std::vector<char> watches_flag_;
  bool has_polls_ = false;
  bool has_locks_ = false;
  std::vector<char> has_raced_enough_;
};

trace::Fault::Reach reach_between(const Moment& earlier, const Warp& warp);

bool stores_same_value(const Warp& warp, const Op& op, const Request& request, unsigned lane);

}  // namespace warpmark::vgpu
