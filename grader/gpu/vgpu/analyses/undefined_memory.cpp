#include "gpu/vgpu/analyses/undefined_values.hpp"
#include "gpu/vgpu/analyses/unwritten.hpp"
#include "gpu/vgpu/run/lane_access.hpp"

namespace warpmark::vgpu {
namespace {

/// A range is undefined only if all its bytes are. Bytes beyond the vector's end are defined.
Origin origin_of(const std::vector<Origin>& origins, size_t offset, size_t bytes) {
  return offset + bytes > origins.size()
             ? kDefined
             : *std::min_element(&origins[offset], origins.data() + offset + bytes);
}

void mark(std::vector<Origin>& origins, size_t offset, size_t bytes, Origin origin) {
  if (origin != kDefined && origins.size() < offset + bytes) origins.resize(offset + bytes);
  if (offset < origins.size())
    std::fill_n(&origins[offset], std::min(bytes, origins.size() - offset), origin);
}

void pass_spans(std::vector<Origin>& local, uint64_t from_frame, const std::vector<FrameSpan>& from,
                uint64_t to_frame, const std::vector<FrameSpan>& to) {
  for (size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
    for (size_t at = 0; at < std::min(from[i].bytes, to[i].bytes); ++at)
      mark(local, to_frame + to[i].offset + at, 1,
           origin_of(local, from_frame + from[i].offset + at, 1));
  }
}

bool is_on_chip(ptx::Space space) {
  return space == ptx::Space::Local || space == ptx::Space::Shared || space == ptx::Space::Generic;
}

}  // namespace

UndefinedValues::Target UndefinedValues::target_of(const Visit& visit, unsigned lane) {
  Warp& warp = visit.warp;
  const Op& op = visit.op;
  if (!is_on_chip(op.space)) return {};
  uint64_t address = address_of(warp, op, lane);
  if (op.space != ptx::Space::Generic)
    address += op.space == ptx::Space::Local ? kLocalWindow : kSharedWindow;
  const bool is_local = address - kLocalWindow < kWindowBytes;
  if (!is_local && address - kSharedWindow >= kWindowBytes) return {};
  const std::byte* const bytes = peek(warp, lane, address, op.bytes);
  // Another block's shared memory counts as global memory here.
  if (!bytes || (!is_local && !warp.block->holds(bytes))) return {};
  return {is_local ? &visit.values.local[lane] : &block_states_[warp.block->resident_index].shared,
          static_cast<size_t>(bytes - (is_local ? warp.local[lane] : warp.block->shared).data())};
}

void UndefinedValues::load(const Visit& visit) {
  const Op& op = visit.op;
  const OpNotes& notes = kernel_.notes[op.index];
  const size_t element_bytes = op.bytes / op.elements;
  const bool is_defined =
      !is_on_chip(op.space) || (op.space == ptx::Space::Shared &&
                                block_states_[visit.warp.block->resident_index].shared.empty());
  std::array<Undefined, 4> results;
  for (const unsigned lane : LanesOf{is_defined ? 0 : visit.active}) {
    const auto [origins, offset] = target_of(visit, lane);
    if (!origins) continue;
    for (size_t element = 0; element < op.elements; ++element) {
      Origin origin = origin_of(*origins, offset + element * element_bytes, element_bytes);
      // A load on Unit::Free reads a parameter.
      if (origin == kUnset && origins == &visit.values.local[lane] && notes.unit != Unit::Free) {
        const size_t before = bytes_before_padding(op, offset);
        if (!notes.access.only_copies ||
            origin_of(*origins, offset - before, before + op.bytes) != kDefined)
          origin = origins_.at(visit.warp, op, lane, Origins::LocalArray);
      }
      results.at(element).set(lane, origin);
    }
  }
  for (size_t i = 0; i < visit.step.results.size(); ++i)
    write(visit, visit.step.results[i], results.at(i));
}

void UndefinedValues::leak(const Visit& visit, uint32_t index, unsigned lane) {
  const Origin origin = visit.values.registers[index].at(lane);
  if (origin == kDefined || (origin == kUnset && visit.step.rule == ValueStep::Store)) return;
  Warp& warp = visit.warp;
  origins_.report(origins_.used(origin, warp, visit.op, lane), warp, visit.op, lane, "stored");
  // Poison is meant to show in the results, so an operation such as max must not hide it.
  const Register place = kernel_.values->registers[index];
  if (warp.grid().fresh_byte != std::byte{} && origins_.is_unwritten(origin))
    std::fill_n(warp.lanes<std::byte>(place.slot) + size_t{lane} * place.width, place.width,
                warp.grid().fresh_byte);
}

void UndefinedValues::store(const Visit& visit) {
  const ValueStep& step = visit.step;
  BlockState& block_state = block_states_[visit.warp.block->resident_index];
  const bool was_shared_defined = block_state.shared.empty();
  Mask undefined = 0;
  for (const uint32_t index : step.sources) undefined |= visit.values.registers[index].lanes;
  const bool may_overwrite = step.rule == ValueStep::Store && is_on_chip(visit.op.space) &&
                             (visit.op.space != ptx::Space::Shared || !was_shared_defined);
  const size_t element_bytes = visit.op.bytes / visit.op.elements;
  for (const unsigned lane : LanesOf{may_overwrite ? visit.active : visit.active & undefined}) {
    const Target target = step.rule == ValueStep::Store ? target_of(visit, lane) : Target{};
    for (size_t i = 0; i < step.sources.size(); ++i) {
      if (!target.origins) {
        leak(visit, step.sources[i], lane);
      } else if (i < visit.op.elements) {
        mark(*target.origins, target.offset + i * element_bytes, element_bytes,
             visit.source(i).at(lane));
      }
    }
  }
  for (const uint32_t index : step.results) write(visit, index, {});
  if ((undefined & visit.active) != 0) spread(visit.warp, visit.values);
  if (!was_shared_defined || block_state.shared.empty()) return;
  for (Warp& warp : visit.warp.block->warps)
    spread(warp, block_state.warps[warp.first_thread / kLanes]);
}

bool UndefinedValues::sees(const Op& op) const {
  return kernel_.notes[op.index].access.async == AccessNotes::Copies;
}

void UndefinedValues::on_access(Warp& /*warp*/, const Op& /*op*/, const Request& request) {
  request.for_each_stretch([&](uint64_t offset, uint64_t bytes) {
    mark(block_states_[request.owner->resident_index].shared, offset, bytes, kDefined);
  });
}

void UndefinedValues::begin_frame(std::vector<Origin>& local, const DeviceFunction& function,
                                  uint64_t frame) const {
  local.resize(std::min<size_t>(local.size(), frame));
  if (!kernel_.values->checks_local_arrays) return;
  for (const OnChipArray& array : kernel_.local_arrays) {
    if (array.function == function.address) mark(local, frame + array.offset, array.bytes, kUnset);
  }
}

void UndefinedValues::call(const Visit& visit, unsigned lane) const {
  const Warp& warp = visit.warp;
  const auto callee = std::ranges::find(
      kernel_.functions, warp.lanes<uint64_t>(visit.op.slots[0])[lane], &DeviceFunction::address);
  if (callee == kernel_.functions.end()) return;
  const CallSite& site = kernel_.call_sites[visit.op.immediate];
  const uint64_t frame = warp.lanes<uint64_t>(kernel_.frame_pointer)[lane];
  std::vector<Origin>& local = visit.values.local[lane];
  begin_frame(local, *callee, frame + site.caller_frame_bytes);
  pass_spans(local, frame, site.arguments, frame + site.caller_frame_bytes, callee->parameters);
}

void UndefinedValues::return_from_call(const Visit& visit, unsigned lane) const {
  const Activation& callee = visit.warp.calls[lane].back();
  const CallSite& site = kernel_.call_sites[kernel_.ops[callee.call_pc].immediate];
  pass_spans(visit.values.local[lane], callee.frame, callee.function->results,
             callee.frame - site.caller_frame_bytes, site.results);
  // A return from recursion restores registers whose origins were not saved.
  if (callee.saved.empty() || !visit.values.has_spread) return;
  for (Undefined& value : visit.values.registers) value.set(lane, kDefined);
}

}  // namespace warpmark::vgpu
