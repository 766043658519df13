#include "gpu/vgpu/analyses/flags.hpp"

#include "support/random.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kFlagBytes = 4;
constexpr size_t kPolledEntries = 1 << 16;

uint64_t flag_place(const Request& request, unsigned lane) {
  const uint64_t offset = request.offset_of(lane) / kFlagBytes * kFlagBytes;
  return offset + (request.region ? request.region->address : request.owner->number << 20);
}

}  // namespace

Flags::Flags(const Grid& grid, Order& order) : grid_(grid), order_(order) {
  const auto is_volatile = [](const OpNotes& notes) {
    return notes.access.sharing == Sharing::Volatile;
  };
  if (std::ranges::any_of(grid.kernel->notes, is_volatile)) polled_.resize(kPolledEntries);
}

void Flags::start_block(const Block& block) {
  if (!grid_.kernel->has_block_fences) return;
  if (locks_.size() <= block.resident_index) locks_.resize(block.resident_index + 1);
  locks_[block.resident_index].assign(trace::volume(grid_.threads), {});
}

void Flags::note_fence(const Warp& warp, Mask lanes, bool within_block) {
  for (const unsigned lane : LanesOf{locks_.empty() ? 0 : lanes}) {
    Lock& lock = locks_[warp.block->resident_index][warp.first_thread + lane];
    if (lock.fence == Lock::Awaited) lock.fence = within_block ? Lock::ForBlock : Lock::ForDevice;
  }
}

/// A lock that is taken with a block-scope fence is private to the block, so its release is
/// signalled at a place that no other block reads.
void Flags::pass_word(const Warp& warp, const Op& op, unsigned lane, uint64_t place) {
  if (op.polls && !polled_.empty()) polled_[scramble(place) % kPolledEntries] = true;
  const bool reads = op.access != AccessKind::Store && order_.has_fenced();
  if (reads) order_.receive(warp, lane, place);
  if (!locks_.empty()) {
    const AccessNotes& notes = grid_.kernel->notes[op.index].access;
    const uint64_t own_place = place ^ scramble(warp.block->number + 1);
    Lock& lock = locks_[warp.block->resident_index][warp.first_thread + lane];
    if (reads) order_.receive(warp, lane, own_place);
    if (op.polls && notes.update == AccessNotes::CompareAndSwap)
      lock = {place, notes.acquires ? Lock::ForDevice : Lock::Awaited};
    if (lock.place == place && lock.fence == Lock::ForBlock) place = own_place;
  }
  if (op.access != AccessKind::Load) order_.signal(warp, lane, place);
}

void Flags::pass(const Warp& warp, const Op& op, const Request& request) {
  if (!order_.has_fenced() && (!op.polls || (polled_.empty() && locks_.empty()))) return;
  for (const unsigned lane : LanesOf{request.pattern->lanes}) {
    // A flag may be written and read with different widths.
    for (uint64_t part = 0; part < op.bytes; part += kFlagBytes)
      pass_word(warp, op, lane, flag_place(request, lane) + part);
  }
}

bool Flags::is_polled(const Request& request, unsigned lane) const {
  return !polled_.empty() && polled_[scramble(flag_place(request, lane)) % kPolledEntries];
}

}  // namespace warpmark::vgpu
