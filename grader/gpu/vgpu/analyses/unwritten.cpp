#include "gpu/vgpu/analyses/unwritten.hpp"

#include <fmt/format.h>

#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {

uint64_t UnwrittenReads::count_unwritten(const Request& request, uint64_t offset, uint64_t count) {
  if (!request.region) return shared_[request.owner->resident_index].count_undefined(offset, count);
  const DefinedBytes& defined = *request.region->defined;
  if (defined.covers(offset, count) || uses_.has_written(*request.region, {offset, offset + count}))
    return 0;
  uint64_t unwritten = 0;
  for (uint64_t at = offset; at < offset + count; ++at)
    unwritten += defined.covers(at, 1) || uses_.has_written(*request.region, {at, at + 1}) ? 0 : 1;
  return unwritten;
}

bool UnwrittenReads::reads_unwritten(const Op& op, const Request& request, uint64_t offset) {
  const AccessNotes& notes = kernel_.notes[op.index].access;
  if (notes.only_copies) {
    const uint64_t before = bytes_before_padding(op, offset);
    return count_unwritten(request, offset - before, before + op.bytes) == before + op.bytes;
  }
  const uint64_t element_bytes = op.bytes / op.elements;
  for (const unsigned element : LanesOf{notes.used_elements & first_lanes(op.elements)}) {
    if (count_unwritten(request, offset + element * element_bytes, element_bytes) > 0) return true;
  }
  return false;
}

void UnwrittenReads::check(Warp& warp, const Op& op, const Request& request) {
  const AccessNotes& notes = kernel_.notes[op.index].access;
  // Libraries pass whole tiles through shared memory, and drop the unused part later.
  if (notes.used_elements == 0 || (notes.in_library && !request.region)) return;
  for (const unsigned lane : LanesOf{request.pattern->lanes}) {
    if (!reads_unwritten(op, request, request.offset_of(lane))) continue;
    const Region* region = request.region;
    const bool in_padding =
        region && region->pitch > 0 && request.offset_of(lane) % region->pitch >= region->row_bytes;
    const auto action = [&] {
      return fmt::format("{} {}, which nothing has written",
                         op.access == AccessKind::Load ? "read" : "updated",
                         name_element(warp.kernel(), op, request.region, request.offset_of(lane)));
    };
    record_fault(warp, op, lane, trace::Fault::UninitializedRead, action,
                 in_padding ? kPitchHint : "");
  }
}

void UnwrittenReads::on_block_start(Block& block) {
  if (shared_.size() <= block.resident_index) shared_.resize(block.resident_index + 1);
  shared_[block.resident_index].reset(block.shared.size());
  for (const OnChipArray& array : kernel_.shared_arrays) {
    if (array.is_reserved) shared_[block.resident_index].define(array.offset, array.bytes);
  }
}

[[gnu::noinline]] void UnwrittenReads::use_incomplete(Warp& warp, const Op& op,
                                                      const Request& request,
                                                      DefinedBytes& defined) {
  if (op.access != AccessKind::Store) {
    bool is_written = true;
    request.for_each_stretch([&](uint64_t offset, uint64_t bytes) {
      is_written &=
          defined.covers(offset, bytes) ||
          (request.region && uses_.has_written(*request.region, {offset, offset + bytes}));
    });
    if (is_written) return;
    for_each_warp(warp, request, [&](Warp& one, const Request& own) { check(one, op, own); });
  }
  if (op.access == AccessKind::Load || request.region) return;
  request.for_each_stretch([&](uint64_t offset, uint64_t bytes) { defined.define(offset, bytes); });
}

void UnwrittenReads::on_access(Warp& warp, const Op& op, const Request& request) {
  DefinedBytes* defined =
      request.region ? request.region->defined.get() : &shared_[request.owner->resident_index];
  if (!defined) return;
  if (!defined->is_complete()) return use_incomplete(warp, op, request, *defined);
  if (!request.region && request.owner == warp.block) warp.block->done_with_shared |= bit;
}

}  // namespace warpmark::vgpu
