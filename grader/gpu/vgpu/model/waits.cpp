#include "gpu/vgpu/model/waits.hpp"

#include <algorithm>
#include <cmath>

namespace warpmark::vgpu {
namespace {

/// Warps drift apart once they make more trips than this between two barriers.
constexpr double kMostJointTrips = 8;

/// Loads that need more of the registers than this take several trips.
constexpr double kShareForLoads = 0.42;
/// A barrier takes longer the more warps it holds.
constexpr double kBarrierCyclesOfWarp = 2;

struct Trip {
  double executions = 0;
  double misses = 0;
  double executions_of_trip = 1;
  double words = 0;
  bool is_joint = false;
};

double miss_share(const Execution& execution, uint32_t op) {
  const OpCounts& counts = execution.counts[op];
  const auto sampled = execution.samples.misses.find(op);
  if (sampled == execution.samples.misses.end()) return counts.global_requests > 0 ? 1 : 0;
  return static_cast<double>(sampled->second.missing) /
         static_cast<double>(sampled->second.requests);
}

/// Goes backwards through a kernel, and works out how often the slowest warp of a block runs each
/// operation. Counts are scaled as if all warps did the same.
class SlowestWarp {
 public:
  SlowestWarp(const Grid& grid, const Execution& execution)
      : ops_(grid.kernel->ops),
        counts_(execution.counts),
        warps_per_block_(static_cast<double>(grid.warps_per_block())),
        warps_(warps_per_block_ * static_cast<double>(trace::volume(grid.blocks))),
        at_barrier_(warps_) {}

  double executions_of(const Op& op) {
    // A few idle warps more or less, as at the edge of a grid, add no round.
    constexpr double kSlack = 0.02;
    const double executions = count(op.index);
    if (op.index < loop_start_) in_loop_ = 0;
    if (op.control == Control::Barrier) {
      at_barrier_ = executions;
      meets_ = true;
      in_loop_ = 0;
    } else if (op.control == Control::Branch && op.immediate > 0 && op.immediate <= op.index &&
               in_loop_ == 0) {
      loop_start_ = op.immediate;
      in_loop_ = ops_[loop_start_ - 1].control == Control::None ? count(loop_start_ - 1) : 0;
    }
    rounds_ = executions / (in_loop_ > 0 ? std::min(in_loop_, at_barrier_) : at_barrier_);
    const bool is_of_all = std::fmod(in_loop_ > 0 ? in_loop_ : executions, warps_) == 0 &&
                           std::fmod(executions, warps_) == 0;
    return is_of_all ? executions
                     : std::min(executions * warps_per_block_,
                                at_barrier_ * std::ceil(rounds_ - kSlack * std::floor(rounds_)));
  }

  /// Returns whether the warps of a block come to the last operation at about the same time.
  bool is_in_step() const { return meets_ && rounds_ <= kMostJointTrips; }

 private:
  double count(size_t op) const { return static_cast<double>(counts_[op].executions); }

  const std::vector<Op>& ops_;
  const std::vector<OpCounts>& counts_;
  const double warps_per_block_;
  const double warps_;
  /// A block keeps its place until its last warp ends, so its end counts as a barrier too.
  double at_barrier_;
  bool meets_ = false;
  /// So many warps enter the loop that lies round the operation, if it has no barrier.
  double in_loop_ = 0;
  size_t loop_start_ = 0;
  double rounds_ = 0;
};

}  // namespace

Waits::Waits(const Grid& grid, const Execution& execution) {
  const Kernel& kernel = *grid.kernel;
  SlowestWarp slowest(grid, execution);
  std::map<uint32_t, Trip> all;
  for (auto op = kernel.ops.rbegin(); op != kernel.ops.rend(); ++op) {
    const Cost& cost = kernel.notes[op->index].cost;
    const OpCounts& counts = execution.counts[op->index];
    if (counts.executions == 0) continue;
    const double executions = slowest.executions_of(*op);
    cycles += executions * cost.cycles;
    if (op->control == Control::Barrier)
      cycles += executions * kBarrierCyclesOfWarp * static_cast<double>(grid.warps_per_block());
    if (cost.trip == Cost::kNoOp) continue;
    Trip& trip = all[cost.trip];
    trip.executions = std::max(trip.executions, executions);
    trip.misses = std::max(trip.misses, executions * miss_share(execution, op->index));
    trip.executions_of_trip = cost.executions_of_trip;
    if (counts.global_requests > 0)
      trip.words += std::max(op->bytes / 4.0, 1.0) * cost.share_of_passes;
    trip.is_joint = slowest.is_in_step();
  }
  for (const auto& [first, trip] : all) {
    const double room = kShareForLoads * kernel.registers;
    const double parts = std::max(trip.words * trip.executions_of_trip / room, 1.0);
    const double made = trip.executions / trip.executions_of_trip * parts;
    const double missing = std::min(made, trip.misses * parts);
    if (!kernel.notes[first].cost.is_awaited) {
      prefetches += missing;
      continue;
    }
    trips += made;
    missing_trips += missing;
    joint_trips += trip.is_joint ? missing : 0;
  }
}

}  // namespace warpmark::vgpu
