// This file follows undefined values in registers; undefined_memory.cpp follows them in memory.
#include "gpu/vgpu/analyses/undefined_values.hpp"

#include <fmt/format.h>

#include <utility>

#include "gpu/vgpu/rows/shuffle.hpp"
#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

/// Returns whether a branch's two paths rejoin soon and change only registers, as a select would.
bool only_selects(const Kernel& kernel, const Op& branch) {
  constexpr int64_t kLongestDetour = 512;
  for (int64_t at = branch.index, join = at + 1; at < join; ++at) {
    const Op& op = kernel.ops[at];
    if (op.control == Control::Branch && op.immediate > at) {
      join = std::max(join, op.immediate);
    } else if (op.control != Control::None || op.bytes > 0 ||
               kernel.values->steps[at].rule == ValueStep::Call) {
      return false;
    }
    if (join - branch.index > kLongestDetour) return false;
  }
  return branch.control == Control::Branch;
}

/// Returns the lanes that all masks name.
Mask check_masks(Warp& warp, const Op& op, Mask lanes) {
  const Mask* const masks = warp.lanes<Mask>(op.slots[kMembersSlot]);
  Mask common = kAllLanes;
  for (unsigned lane = 0; lane < kLanes; ++lane) common &= masks[lane];
  for (const unsigned lane : LanesOf{lanes & ~common}) {
    if (has_lane(masks[lane], lane)) continue;
    const auto action = [&] {
      return fmt::format(
          "gave a warp function the mask {:#010x}, which leaves out its own lane, {}", masks[lane],
          lane);
    };
    record_fault(warp, op, lane, trace::Fault::InvalidLane, action,
                 "The mask must name every lane that makes the call. Let the other lanes skip it, "
                 "or name them too.");
  }
  return common;
}

}  // namespace

void UndefinedValues::on_block_start(Block& block) {
  if (block_states_.size() <= block.resident_index) block_states_.resize(block.resident_index + 1);
  block_states_[block.resident_index].shared.clear();
  for (Warp& warp : block.warps) start_warp(warp);
}

void UndefinedValues::start_warp(Warp& warp) {
  const ValueFlow& flow = *kernel_.values;
  BlockState& block_state = block_states_[warp.block->resident_index];
  block_state.warps.resize(warp.grid().warps_per_block());
  WarpValues& values = block_state.warps[warp.first_thread / kLanes];
  if (std::exchange(values.has_spread, false)) {
    values.registers.assign(flow.registers.size(), {});
    for (std::vector<Origin>& local : values.local) local.clear();
  }
  for (size_t index = 1; index <= flow.unset_count; ++index) {
    values.registers[index].lanes = warp.alive;
    values.registers[index].origins.fill(kUnset);
  }
  warp.watched = (uint64_t{1} << flow.unset_count) - 1;
  if (flow.checks_local_arrays) {
    warp.watched |= ValueFlow::kFrames;
    for (const unsigned lane : LanesOf{warp.alive})
      begin_frame(values.local[lane], kernel_.functions.back(), 0);
  }
}

UndefinedValues::Visit UndefinedValues::visit_of(Warp& warp, const Op& op, Mask active) {
  return {warp, op, kernel_.values->steps[op.index],
          block_states_[warp.block->resident_index].warps[warp.first_thread / kLanes], active};
}

/// From now on any register may be undefined, so every operation is watched.
void UndefinedValues::spread(Warp& warp, WarpValues& values) {
  values.has_spread = true;
  warp.watched = UINT64_MAX;
}

void UndefinedValues::write(const Visit& visit, uint32_t index, const Undefined& result) {
  if (index == 0) return;
  Undefined& target = visit.values.registers[index];
  target.lanes &= ~visit.active;
  for (const unsigned lane : LanesOf{result.lanes}) target.set(lane, result.origins[lane]);
  if (result.lanes != 0) spread(visit.warp, visit.values);
  if (!visit.values.has_spread && (target.lanes & visit.warp.alive) == 0)
    visit.warp.watched &= ~ValueFlow::watch_of(index);
}

void UndefinedValues::report(const Visit& visit, uint32_t index, Mask lanes, const char* action) {
  const Undefined& value = visit.values.registers[index];
  for (const unsigned lane : LanesOf{value.lanes & lanes}) {
    origins_.report(origins_.used(value.at(lane), visit.warp, visit.op, lane), visit.warp, visit.op,
                    lane, action);
  }
}

/// Returns whether this source fixes the result, whatever the other one holds.
bool UndefinedValues::settles(const Visit& visit, size_t source, unsigned lane) const {
  if (visit.step.sources[source] == 0 || visit.source(source).at(lane) != kDefined) return false;
  const Register place = kernel_.values->registers[visit.step.sources[source]];
  if (place.width == 0)
    return has_lane(visit.warp.predicate(place.slot), lane) ==
           (visit.step.rule == ValueStep::Either);
  return place.width == 4 ? visit.warp.lanes<uint32_t>(place.slot)[lane] == 0
                          : visit.warp.lanes<uint64_t>(place.slot)[lane] == 0;
}

Origin UndefinedValues::result_of(const Visit& visit, unsigned lane) {
  const ValueStep& step = visit.step;
  if (step.rule == ValueStep::Select && visit.source(2).at(lane) == kDefined)
    return visit.source(has_lane(visit.warp.predicate(visit.op.slots[3]), lane) ? 0 : 1).at(lane);
  const bool is_settled = (step.rule == ValueStep::Product || step.rule == ValueStep::Either) &&
                          (settles(visit, 0, lane) || settles(visit, 1, lane));
  Origin least = UINT8_MAX;
  Origin most = kDefined;
  for (size_t i = is_settled ? 2 : 0; i < step.sources.size(); ++i) {
    if (step.sources[i] == 0) continue;
    least = std::min(least, visit.source(i).at(lane));
    most = std::max(most, visit.source(i).at(lane));
  }
  if (step.rule == ValueStep::Pack) return least > kUnset ? most : kDefined;
  return step.rule == ValueStep::Copy ? most : origins_.used(most, visit.warp, visit.op, lane);
}

void UndefinedValues::compute(const Visit& visit) {
  if (visit.step.results.empty()) return;
  Mask lanes = 0;
  for (const uint32_t index : visit.step.sources) lanes |= visit.values.registers[index].lanes;
  Undefined result;
  for (const unsigned lane : LanesOf{lanes & visit.active})
    result.set(lane, result_of(visit, lane));
  for (const uint32_t index : visit.step.results) write(visit, index, result);
}

void UndefinedValues::on_step(Warp& warp, const Op& op, Mask lanes) {
  const Visit visit = visit_of(warp, op, lanes & (warp.predicate(op.guard) ^ op.guard_flip));
  const ValueStep& step = visit.step;
  if ((visit.values.registers[step.guard].lanes & lanes) != 0 && !only_selects(kernel_, op))
    report(visit, step.guard, lanes, "branched on");
  if (step.address != 0) report(visit, step.address, visit.active, "made an address from");
  if (op.control == Control::Call || op.control == Control::Return) {
    for (const unsigned lane : LanesOf{visit.active})
      op.control == Control::Call ? call(visit, lane) : return_from_call(visit, lane);
    return;
  }
  switch (step.rule) {
    case ValueStep::Exchange: return;
    case ValueStep::Load: return load(visit);
    case ValueStep::Store:
    case ValueStep::Atomic: return store(visit);
    default: return compute(visit);
  }
}

void UndefinedValues::shuffle(const Visit& visit, const Undefined& offered, Mask present) {
  const Warp& warp = visit.warp;
  const uint64_t existing = trace::volume(warp.grid().threads) - warp.first_thread;
  Undefined result;
  for (const unsigned lane : LanesOf{visit.active}) {
    const unsigned from =
        shuffle_source(visit.step.mode, warp.lanes<uint32_t>(visit.op.slots[3])[lane],
                       warp.lanes<uint32_t>(visit.op.slots[4])[lane], lane)
            .first;
    const Mask* const masks = warp.lanes<Mask>(visit.op.slots[kMembersSlot]);
    // A caller outside its own mask has been reported already, and is the same mistake.
    const bool is_named = has_lane(masks[lane], from) ||
                          (has_lane(visit.active, from) && !has_lane(masks[from], from));
    if (from == lane || (is_named && has_lane(present, from))) {
      result.set(lane, std::max(offered.at(from), visit.source(1).at(lane)));
      continue;
    }
    const Origins::Cause cause = is_named ? Origins::AbsentLane : Origins::UnnamedLane;
    result.set(lane,
               origins_.at(warp, visit.op, lane, from >= existing ? Origins::MissingLane : cause));
  }
  for (size_t i = 0; i < visit.step.results.size(); ++i)
    write(visit, visit.step.results[i], i == 0 ? result : Undefined{});
}

void UndefinedValues::on_collective(Warp& warp, std::span<const Group> groups) {
  const ValueFlow& flow = *kernel_.values;
  Mask present = 0;
  Mask named = kAllLanes;
  uint64_t watched = 0;
  for (const Group& group : groups) {
    present |= group.lanes;
    named &= check_masks(warp, kernel_.ops[group.pc], group.lanes);
    watched |= warp.watched & flow.watches[group.pc];
  }
  if (flow.steps[groups.front().pc].rule != ValueStep::Exchange ||
      ((present & named) == kAllLanes && watched == 0))
    return;
  Undefined offered;
  for (const Group& group : groups) {
    const Undefined& value = visit_of(warp, kernel_.ops[group.pc], group.lanes).source(0);
    for (const unsigned lane : LanesOf{group.lanes & value.lanes})
      offered.set(lane, value.at(lane));
  }
  for (const Group& group : groups)
    shuffle(visit_of(warp, kernel_.ops[group.pc], group.lanes), offered, present);
}

}  // namespace warpmark::vgpu
