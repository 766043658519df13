#include "gpu/vgpu/analyses/atomic_widths.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

void report_width(Warp& warp, const Op& op, unsigned lane, ptx::Type data, const char* harm) {
  const auto action = [&] {
    return fmt::format("used an atomic of {} bytes on numbers of {} bytes, {}", op.bytes,
                       data.bytes, harm);
  };
  record_fault(warp, op, lane, trace::Fault::Misaligned, action,
               "A cast of the pointer does not convert the data. Use the atomic of the data's own "
               "type, change that type, or write a loop around atomicCAS.");
}

/// Adding to packed numbers is right until one of them overflows into the next.
void check_carries(Warp& warp, const Op& op, const Request& request, ptx::Type data) {
  const uint64_t most = (uint64_t{1} << data.bytes * 8) - 1;
  std::map<int32_t, uint64_t> sums;
  for (const unsigned lane : LanesOf{request.pattern->lanes}) {
    const int32_t delta = request.pattern->deltas[lane];
    const auto [sum, is_new] = sums.try_emplace(delta);
    if (is_new) std::memcpy(&sum->second, request.data + delta, data.bytes);
    uint64_t added = 0;
    std::memcpy(&added, warp.lanes<std::byte>(op.slots[2]) + size_t{lane} * op.bytes, data.bytes);
    // The carry of a negative number cancels its own upper bits.
    if (added <= most / 2 && sum->second + added > most)
      report_width(warp, op, lane, data, "and one of them overflowed into the next");
    sum->second = (sum->second + added) & most;
  }
}

}  // namespace

AtomicWidths::AtomicWidths(const Grid& grid) : kernel_(*grid.kernel) {
  for (size_t i = 0; i < std::min(kernel_.pointees.size(), kernel_.parameters.size()); ++i) {
    uint64_t address = 0;
    if (kernel_.parameters[i].bytes != sizeof address) continue;
    std::memcpy(&address, &grid.parameters[kernel_.parameters[i].offset], sizeof address);
    const auto [entry, is_new] = pointees_.try_emplace(address, kernel_.pointees[i]);
    if (entry->second != kernel_.pointees[i]) entry->second.bytes = 0;
  }
  // A pointer of an unknown type may lead into the same allocation.
  if (kernel_.pointees.size() != kernel_.parameters.size()) pointees_.clear();
}

bool AtomicWidths::may_differ() const {
  return std::ranges::any_of(kernel_.ops, [&](const Op& op) {
    return kernel_.notes[op.index].access.arithmetic != AccessNotes::NoArithmetic &&
           std::ranges::any_of(pointees_, [&](const auto& entry) {
             return entry.second.bytes != 0 && entry.second.bytes != op.bytes;
           });
  });
}

void AtomicWidths::check_narrower(Warp& warp, const Op& op, const Request& request,
                                  ptx::Type data) {
  for (const unsigned lane : LanesOf{request.pattern->lanes}) {
    uses_upper_halves_ |= request.offset_of(lane) % data.bytes != 0;
    if (uses_upper_halves_ || kernel_.notes[op.index].access.uses_result) continue;
    narrower_ops_.insert(op.index);
    report_width(warp, op, lane, data, "so that only a part of each is updated");
  }
  if (!uses_upper_halves_) return;
  for (const uint32_t reported : std::exchange(narrower_ops_, {}))
    warp.worker->faults.erase({reported, trace::Fault::Misaligned});
}

void AtomicWidths::observe(Warp& warp, const Op& op, const Request& request) {
  if (!request.region) return;
  const AccessNotes::Arithmetic arithmetic = kernel_.notes[op.index].access.arithmetic;
  const uint64_t address = request.region->address + request.offset;
  const auto beyond = pointees_.upper_bound(address);
  if (arithmetic == AccessNotes::NoArithmetic || beyond == pointees_.begin()) return;
  const auto [start, data] = *std::prev(beyond);
  if (start < request.region->address || data.bytes == 0 || data.bytes == op.bytes) return;
  // A counter is often kept in a spare corner of an array of reals.
  if (arithmetic != AccessNotes::Extreme &&
      (arithmetic == AccessNotes::RealSum) != (data.kind == ptx::Type::Float))
    return;
  if (op.bytes < data.bytes) return check_narrower(warp, op, request, data);
  if (arithmetic == AccessNotes::IntegerSum) return check_carries(warp, op, request, data);
  if (arithmetic == AccessNotes::RealSum && address == start)
    report_width(warp, op, first_lane(request.pattern->lanes), data,
                 "so that two are taken for one");
}

}  // namespace warpmark::vgpu
