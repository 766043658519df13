#include "gpu/vgpu/run/faults.hpp"

#include <fmt/format.h>

namespace warpmark::vgpu {
namespace {

std::string name_point(uint64_t number, const trace::Dim3& box) {
  const trace::Dim3 point = coordinates(number, box);
  if (box[2] > 1) return fmt::format("({}, {}, {})", point[0], point[1], point[2]);
  return box[1] > 1 ? fmt::format("({}, {})", point[0], point[1]) : std::to_string(point[0]);
}

}  // namespace

std::string name_thread(const Grid& grid, uint64_t block, uint32_t thread) {
  return fmt::format("thread {} of block {}", name_point(thread, grid.threads),
                     name_point(block, grid.blocks));
}

std::string name_access(const Op& op) {
  constexpr std::array kVerbs{"read", "wrote", "updated"};
  return fmt::format("{} {} byte{}", kVerbs.at(static_cast<size_t>(op.access)), op.bytes,
                     op.bytes == 1 ? "" : "s");
}

std::string name_element(const Kernel& kernel, const Op& op, const Region* region,
                         uint64_t offset) {
  const auto place = [&](uint64_t byte) {
    return kernel.notes[op.index].access.is_untyped
               ? fmt::format("byte {}", byte)
               : fmt::format("element {}", byte / (op.bytes / op.elements));
  };
  if (region) {
    const char* what =
        region->kind == trace::MemoryKind::Variable ? "a device variable" : "an allocation";
    return fmt::format("{} of {} of {} bytes", place(offset), what, region->bytes);
  }
  const OnChipArray* holder = &kernel.shared_arrays[kDynamicArray];
  for (const OnChipArray& array : kernel.shared_arrays) {
    if (offset - array.offset < array.bytes) holder = &array;
  }
  return fmt::format("{} of {}", place(offset - holder->offset), holder->name);
}

uint32_t op_with_line(const Warp& warp, unsigned lane, uint32_t op) {
  for (auto call = warp.calls[lane].rbegin();
       call != warp.calls[lane].rend() && warp.kernel().notes[op].where.line == 0; ++call)
    op = call->call_pc;
  return op;
}

trace::Fault& record_fault(const Warp& warp, unsigned lane, const FaultKey& key,
                           const std::function<std::string()>& detail, std::string_view hint) {
  if (warp.worker->is_on_trial) throw GaveUp{};
  FaultRecord& record = warp.worker->faults[key];
  if (record.fault.count++ > 0) return record.fault;
  const std::vector<OpNotes>& notes = warp.kernel().notes;
  record.block = warp.block->number;
  record.fault.kind = key.kind;
  record.fault.where = notes[op_with_line(warp, lane, key.op)].where;
  if (key.other_op != FaultKey::kNoOp) record.fault.other = notes[key.other_op].where;
  record.fault.detail = detail();
  record.fault.hint = hint;
  return record.fault;
}

void record_fault(Warp& warp, const Op& op, unsigned lane, trace::Fault::Kind kind,
                  const std::function<std::string()>& action, std::string_view hint) {
  const auto detail = [&] {
    return name_thread(warp.grid(), warp.block->number, warp.first_thread + lane) + " " + action();
  };
  record_fault(warp, lane, {op.index, kind}, detail, hint);
}

void abort_kernel(Warp& warp, const Op& op, unsigned lane, trace::Fault::Kind kind,
                  const std::string& action, std::string_view hint) {
  // An earlier, smaller overrun by this operation must not stand for the one that ends the kernel.
  warp.worker->faults.erase({op.index, kind});
  record_fault(
      warp, op, lane, kind, [&] { return action; }, hint);
  warp.worker->faults[{op.index, kind}].fault.fatal = true;
  throw KernelAborted{warp.block->number};
}

}  // namespace warpmark::vgpu
