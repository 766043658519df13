#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/rows/mbarrier.hpp"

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

/// Repeats the next two operations, a load and a store that never run by themselves.
void bulk_copy(Warp& warp, const Op& op, Mask active) {
  constexpr uint64_t kMostBytes = 1 << 20;
  const Op& load = warp.kernel().ops[op.index + 1];
  const Op& store = warp.kernel().ops[op.index + 2];
  for (const unsigned lane : LanesOf{active}) {
    const uint64_t bytes = std::min(warp.lanes<u64>(op.slots[0])[lane], kMostBytes);
    OpCounts loaded = warp.states[load.index].counts;
    OpCounts stored = warp.states[store.index].counts;
    for (uint64_t done = 0; done < bytes; done += load.bytes) {
      for (const Op* step : {&load, &store}) {
        step->run(warp, *step, lane_bit(lane));
        warp.lanes<u64>(step->slots[0])[lane] += load.bytes;
      }
    }
    // Hardware moves whole lines, and not these small pieces.
    const uint64_t lines = round_up(bytes, kLineBytes) / kLineBytes;
    const uint64_t sectors = round_up(bytes, kSectorBytes) / kSectorBytes;
    loaded.add({.global_requests = lines,
                .sectors = sectors,
                .ideal_sectors = sectors,
                .cache_lines = lines});
    stored.add({.shared_requests = lines, .shared_passes = lines});
    warp.states[load.index].counts = loaded;
    warp.states[store.index].counts = stored;
  }
}

}  // namespace

void add_ordering_rows(RowTable& table) {
  add_row(table, "_fence", "", fence, {}, Unit::Integer);
  add_row(table, "_bulk_copy", "", bulk_copy, {}, Unit::Integer);
  add_row(table, "_commit_copies", "", commit_copies, {}, Unit::Free);
  add_row(table, "_await_copies", "", await_copies, {}, Unit::Free);
  const Rows row{table, ""};
  row("_mbarrier.state", [](u32 count) { return mbarrier::expecting(count); });
  row("_mbarrier.phase", [](u64 state) { return u32((state & mbarrier::kPhase) != 0 ? 1 : 0); });
  row("_mbarrier.pending", [](u64 state) { return u32(state & mbarrier::kCountMask); });
}

}  // namespace warpmark::vgpu
