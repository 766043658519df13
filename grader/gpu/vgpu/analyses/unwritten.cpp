#include "gpu/vgpu/analyses/unwritten.hpp"

#include <fmt/format.h>

#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

bool reads_unwritten(const DefinedBytes& defined, const Op& op, const AccessNotes& notes,
                     uint64_t offset) {
  if (notes.only_copies) {
    const uint64_t before = bytes_before_padding(op, offset);
    return defined.count_undefined(offset - before, before + op.bytes) == before + op.bytes;
  }
  const uint64_t element_bytes = op.bytes / op.elements;
  for (const unsigned element : LanesOf{notes.used_elements & first_lanes(op.elements)}) {
    if (defined.count_undefined(offset + element * element_bytes, element_bytes) > 0) return true;
  }
  return false;
}

void check(Warp& warp, const Op& op, const Request& request, const DefinedBytes& defined) {
  const AccessNotes& notes = warp.kernel().notes[op.index].access;
  // Libraries pass whole tiles through shared memory, and drop the unused part later.
  if (notes.used_elements == 0 || (notes.in_library && !request.region)) return;
  const Pattern& pattern = *request.pattern;
  const auto span = static_cast<uint64_t>(pattern.end - pattern.begin);
  constexpr uint64_t kShortSpan = 1024;
  if (span <= kShortSpan && defined.count_undefined(request.offset + pattern.begin, span) == 0)
    return;
  for (const unsigned lane : LanesOf{pattern.lanes}) {
    if (!reads_unwritten(defined, op, notes, request.offset_of(lane))) continue;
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

}  // namespace

void UnwrittenReads::on_block_start(const Block& block) {
  if (shared_.size() <= block.resident_index) shared_.resize(block.resident_index + 1);
  shared_[block.resident_index] = DefinedBytes(block.shared.size());
  for (const OnChipArray& array : kernel_.shared_arrays) {
    if (array.is_reserved) shared_[block.resident_index].define(array.offset, array.bytes);
  }
}

void UnwrittenReads::on_access(Warp& warp, const Op& op, const Request& request) {
  DefinedBytes* defined =
      request.region ? request.region->defined.get() : &shared_[warp.block->resident_index];
  if (!defined || defined->is_complete()) return;
  if (op.access != AccessKind::Store) check(warp, op, request, *defined);
  if (op.access == AccessKind::Load) return;
  const Pattern& pattern = *request.pattern;
  if (pattern.consecutive) return defined->define(request.offset, pattern.end);
  for (const unsigned lane : LanesOf{pattern.representatives})
    defined->define(request.offset_of(lane), op.bytes);
}

}  // namespace warpmark::vgpu
