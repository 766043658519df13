#include "vgpu/run/faults.hpp"

#include <fmt/format.h>

namespace warpmark::vgpu {
namespace {

std::string name_point(const trace::Dim3& point, const trace::Dim3& box) {
  if (box[2] > 1) return fmt::format("({}, {}, {})", point[0], point[1], point[2]);
  return box[1] > 1 ? fmt::format("({}, {})", point[0], point[1]) : std::to_string(point[0]);
}

}  // namespace

std::string name_thread(const Warp& warp, unsigned lane) {
  const Grid& grid = warp.grid();
  return fmt::format("thread {} of block {}",
                     name_point(coordinates(warp.first_thread + lane, grid.threads), grid.threads),
                     name_point(warp.block->index, grid.blocks));
}

void record_fault(Warp& warp, const Op& op, unsigned lane, trace::Fault::Kind kind,
                  const std::function<std::string()>& deed) {
  FaultRecord& record = warp.worker->faults[{op.index, kind}];
  if (record.fault.count++ > 0) return;
  record.block = warp.block->number;
  record.fault.kind = kind;
  record.fault.where = warp.kernel().notes[op.index].where;
  record.fault.detail = fmt::format("{} {}", name_thread(warp, lane), deed());
}

void abort_kernel(Warp& warp, const Op& op, unsigned lane, trace::Fault::Kind kind,
                  const std::string& deed) {
  record_fault(warp, op, lane, kind, [&] { return deed; });
  warp.worker->faults[{op.index, kind}].fault.fatal = true;
  throw KernelAborted{};
}

}  // namespace warpmark::vgpu
