#include "gpu/vgpu/decode/schedule.hpp"

#include <algorithm>
#include <utility>

#include "gpu/vgpu/decode/operands.hpp"

namespace warpmark::vgpu {
namespace {

/// Arithmetic is moved up past at most this many instructions.
constexpr size_t kReach = 8;
/// A load that is followed by this much work before its first use is a prefetch.
constexpr double kWorkOfPrefetch = 48;
constexpr double kWorkOfProduct = 16;

bool goes_far(const Op& op) {
  return op.bytes > 0 && (op.space == ptx::Space::Global || op.space == ptx::Space::Generic);
}

bool awaits_copies(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode == "cp.async.wait_all" || opcode.starts_with("mbarrier.try_wait") ||
         opcode.starts_with("mbarrier.test_wait") ||
         (opcode == "cp.async.wait_group" && instruction.operands[0].value == 0);
}

}  // namespace

void Schedule::begin_stretch() {
  floor_ = now_;
  issued_ = now_.cycles;
}

void Schedule::pass_loop_boundary() {
  trips_by_depth_.clear();
  if (std::exchange(work_at_boundary_, work_) < work_) work_at_boundary_ = work_ += kWorkOfPrefetch;
}

Schedule::Time Schedule::start_of(const ptx::Instruction& instruction, const Op& main) {
  Time start = floor_;
  std::vector<size_t> operands = registers_read(instruction);
  if (awaits_copies(instruction)) operands.push_back(values_.size() - 1);
  for (const size_t operand : operands) {
    Value& value = values_[operand];
    const uint32_t trip = std::exchange(value.trip, Cost::kNoOp);
    if (trip != Cost::kNoOp && work_ - value.work < kWorkOfPrefetch)
      kernel_.notes[trip].cost.is_awaited = true;
    start = {std::max(start.cycles, value.ready.cycles), std::max(start.trips, value.ready.trips)};
  }
  if (kernel_.notes[main.index].unit != Unit::Memory && recent_starts_.size() == kReach)
    start.cycles = std::max(start.cycles, recent_starts_.front());
  return start;
}

Schedule::Value Schedule::result_of(Time start, double latency, std::span<const Op> ops) {
  Value result{{start.cycles + latency, start.trips}, Cost::kNoOp, work_};
  for (const Op& op : ops) {
    const bool has_result =
        op.access == AccessKind::Load || kernel_.notes[op.index].access.uses_result;
    if (!goes_far(op) || !has_result) continue;
    result.ready.trips = start.trips + 1;
    result.trip = trips_by_depth_.try_emplace(start.trips, op.index).first->second;
    uint32_t& trip = kernel_.notes[op.index].cost.trip;
    trip = std::min(trip, result.trip);
  }
  return result;
}

double Schedule::add(const ptx::Instruction& instruction, const Expansion& expansion,
                     const Op& main, std::span<const Op> ops) {
  const Cost& cost = expansion.cost;
  const Time start = start_of(instruction, main);
  last_depth_ = start.trips;
  const Value result = result_of(start, cost.is_hoisted ? 0 : expansion.latency, ops);
  for (const size_t written : registers_written(instruction)) values_[written] = result;
  if (result.trip != Cost::kNoOp && is_one_of(instruction, {"cp"})) values_.back() = result;
  if (cost.unit == Unit::Single || cost.unit == Unit::Double) ++work_;
  if (cost.unit == Unit::Tensor) work_ += kWorkOfProduct;

  const double before = now_.cycles;
  issued_ += cost.instructions;
  now_ = {std::max({now_.cycles, issued_, start.cycles}), std::max(now_.trips, start.trips)};
  if (cost.instructions > 0) recent_starts_.push_back(now_.cycles);
  if (recent_starts_.size() > kReach) recent_starts_.pop_front();
  if ((cost.unit == Unit::Control && cost.instructions > 0) || expansion.branches) {
    now_.cycles += expansion.latency;
    if (main.control == Control::Barrier) trips_by_depth_.clear();
    begin_stretch();
  } else if (cost.unit == Unit::Memory && main.access != AccessKind::Load) {
    // A later load may be of the same address, so it stays behind the store.
    if (goes_far(main)) floor_.trips = now_.trips;
    if (!goes_far(main)) floor_.cycles = now_.cycles;
  }
  return now_.cycles - before;
}

}  // namespace warpmark::vgpu
