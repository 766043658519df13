#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/rows/mbarrier.hpp"
#include "gpu/vgpu/run/shared_places.hpp"

namespace warpmark::vgpu {
namespace {

void fence(Warp& warp, const Op& op, Mask active) {
  for (Observer* observer : warp.worker->observers)
    observer->on_fence(warp, active, op.immediate != 0);
}

void commit_copies(Warp& warp, const Op& /*op*/, Mask active) {
  for (Observer* observer : warp.worker->observers) observer->on_commit(warp, active);
}

/// The immediate is the number of batches that may still be under way.
void await_copies(Warp& warp, const Op& op, Mask active) {
  for (Observer* observer : warp.worker->observers)
    observer->on_copy_wait(warp, active, op.immediate);
}

void fence_for_cluster(Warp& warp, const Op& /*op*/, Mask active) {
  for (Observer* observer : warp.worker->observers)
    observer->on_fence(warp, active, warp.block->cluster->blocks.size() == 1);
}

void map_to_rank(Warp& warp, const Op& op, Mask active) {
  const Kernel& kernel = warp.kernel();
  if (kernel.shared_arrays.size() * (protocol::kLargestCluster + 2) > OnChipArray::kMost)
    throw ptx::Unsupported("a cluster with so many shared variables");
  const Argument<u64> addresses(warp, op.slots[1]);
  const Argument<u32> ranks(warp, op.slots[2]);
  write_lanes<u64>(warp, op.slots[0], active, [&](unsigned lane) {
    return in_rank(kernel, addresses[lane], std::min<u32>(ranks[lane], protocol::kLargestCluster));
  });
}

void find_rank(Warp& warp, const Op& op, Mask active) {
  const Argument<u64> addresses(warp, op.slots[1]);
  write_lanes<u32>(warp, op.slots[0], active, [&](unsigned lane) {
    return shared_place_of(warp, addresses[lane]).owner->rank;
  });
}

}  // namespace

void add_ordering_rows(RowTable& table) {
  add_row(table, "_fence", "", fence, {}, Unit::Integer);
  add_row(table, "_fence_for_cluster", "", fence_for_cluster, {}, Unit::Free);
  add_row(table, "_in_rank", "", map_to_rank, {}, Unit::Integer);
  add_row(table, "_rank_of", "", find_rank, {}, Unit::Integer);
  add_row(table, "_commit_copies", "", commit_copies, {}, Unit::Free);
  add_row(table, "_await_copies", "", await_copies, {}, Unit::Free);
  const Rows row{table, ""};
  row("_mbarrier.state", [](u32 count) { return mbarrier::expecting(count); });
  row("_mbarrier.phase", [](u64 state) { return u32((state & mbarrier::kPhase) != 0 ? 1 : 0); });
  row("_mbarrier.pending", [](u64 state) { return u32(state & mbarrier::kCountMask); });
}

}  // namespace warpmark::vgpu
