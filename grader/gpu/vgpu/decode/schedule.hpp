#pragma once

#include <deque>
#include <map>
#include <span>

#include "gpu/vgpu/decode/expansions.hpp"

namespace warpmark::vgpu {

/// Follows one warp through machine code. Within a stretch without branches, the assembler is
/// assumed to begin loads as soon as it can, and to interleave arithmetic over a short distance.
class Schedule {
 public:
  Schedule(size_t registers, Kernel& kernel) : kernel_(kernel), values_(registers + 1) {}

  /// No instruction is moved from one stretch into another.
  void begin_stretch();
  /// No trip to memory is shared across the start or the end of a loop.
  void pass_loop_boundary();
  /// The instruction is decoded into these operations, of which `main` stands for it. Returns the
  /// cycles by which it delays the warp.
  double add(const ptx::Instruction& instruction, const Expansion& expansion, const Op& main,
             std::span<const Op> ops);
  /// Returns how many trips, one after another, lie behind the last instruction's operands.
  int depth() const { return last_depth_; }

 private:
  struct Time {
    double cycles = 0;
    int trips = 0;
  };
  struct Value {
    Time ready;
    /// A load that has not been used yet has its trip, and the work that was done before it.
    uint32_t trip = Cost::kNoOp;
    double work = 0;
  };

  Time start_of(const ptx::Instruction& instruction, const Op& main);
  Value result_of(Time start, double latency, std::span<const Op> ops);

  Kernel& kernel_;
  /// The last value stands for asynchronous copies.
  std::vector<Value> values_;
  /// The warp has come as far as `now_`, and no instruction can be moved before `floor_`.
  Time now_;
  Time floor_;
  double issued_ = 0;
  /// Work counts the floating-point instructions so far.
  double work_ = 0;
  double work_at_boundary_ = 0;
  std::deque<double> recent_starts_;
  std::map<int, uint32_t> trips_by_depth_;
  int last_depth_ = 0;
};

}  // namespace warpmark::vgpu
