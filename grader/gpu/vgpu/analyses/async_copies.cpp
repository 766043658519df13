#include "gpu/vgpu/analyses/async_copies.hpp"

#include <fmt/format.h>

#include <cstring>

#include "gpu/vgpu/rows/mbarrier.hpp"
#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kCopiedWordBytes = 4;
/// A thread remembers this many batches and waits; a later one covers those before it.
constexpr size_t kMostRemembered = 64;

struct EarlyUse {
  const char* when;
  const char* hint;
};

constexpr EarlyUse kUncommitted{
    "may still have been under way",
    "Wait for the copy first: with __pipeline_commit() and then __pipeline_wait_prior(0), with "
    "producer_commit() and then consumer_wait(), or at the barrier that it was given. "
    "__syncthreads() does not wait for copies."};
constexpr EarlyUse kUnawaited{
    "was committed but not waited for",
    "Wait for the copy, and then call __syncthreads(). __pipeline_wait_prior(N) and "
    "cp.async.wait_group N leave the newest N batches under way, consumer_wait() waits for the "
    "oldest only, and cooperative_groups::wait() for all."};
constexpr EarlyUse kUnshared{
    "had been waited for by that thread alone",
    "A wait such as __pipeline_wait_prior() covers the thread's own copies. Call __syncthreads() "
    "after the wait, not before it."};

}  // namespace

void AsyncCopies::on_block_start(Block& block) {
  if (block_states_.size() <= block.resident_index) block_states_.resize(block.resident_index + 1);
  BlockState& block_state = block_states_[block.resident_index];
  block_state.words.assign(block.shared.size() / kCopiedWordBytes + 1, {});
  block_state.threads.assign(trace::volume(grid_.threads) + grid_.cluster_size(), {});
  block_state.handed_over.clear();
}

void AsyncCopies::on_block_sync(const Block& block) {
  for (Copier& copier : block_states_[block.resident_index].threads) {
    if (copier.waits.empty()) continue;
    copier.settled = std::max(copier.settled, copier.waits.back().last_copy);
    copier.waits.clear();
  }
}

void AsyncCopies::on_commit(const Warp& warp, Mask lanes) {
  for (const unsigned lane : LanesOf{lanes}) {
    Copier& copier = block_states_[warp.block->resident_index].threads[warp.first_thread + lane];
    if (copier.batches.size() == kMostRemembered) copier.batches.erase(copier.batches.begin());
    copier.batches.push_back(copier.begun);
  }
}

void AsyncCopies::on_copy_wait(const Warp& warp, Mask lanes, uint64_t left) {
  for (const unsigned lane : LanesOf{lanes}) {
    Copier& copier = block_states_[warp.block->resident_index].threads[warp.first_thread + lane];
    if (copier.batches.size() <= left) continue;
    if (copier.waits.size() == kMostRemembered) {
      copier.settled = std::max(copier.settled, copier.waits.front().last_copy);
      copier.waits.erase(copier.waits.begin());
    }
    const auto end = copier.batches.end() - static_cast<ptrdiff_t>(left);
    copier.waits.push_back({end[-1], order_.time_of(warp)});
    copier.batches.erase(copier.batches.begin(), end);
  }
}

/// Each other block of the cluster counts as one further thread.
uint32_t AsyncCopies::copier_of(const Warp& warp, const Request& request, unsigned lane) const {
  if (request.owner == warp.block) return warp.first_thread + lane;
  return static_cast<uint32_t>(trace::volume(grid_.threads)) + warp.block->rank;
}

/// The race analysis checks that each reader has waited at the mbarrier.
void AsyncCopies::use_barrier(BlockState& block_state, const Warp& warp, const Request& request,
                              bool awaits) const {
  for (const unsigned lane :
       LanesOf{awaits ? request.pattern->representatives : request.pattern->lanes}) {
    uint64_t state = 0;
    std::memcpy(&state, request.data + request.pattern->deltas[lane], sizeof state);
    const bool phase = (state & mbarrier::kPhase) != 0;
    if (!awaits) {
      std::vector<uint64_t>& copies = block_state.handed_over[{request.offset_of(lane), phase}];
      copies.resize(block_state.threads.size());
      const uint32_t copier = copier_of(warp, request, lane);
      copies[copier] = block_state.threads[copier].begun;
    } else if (const auto done =
                   block_state.handed_over.extract({request.offset_of(lane), !phase})) {
      for (size_t i = 0; i < block_state.threads.size(); ++i)
        block_state.threads[i].settled = std::max(block_state.threads[i].settled, done.mapped()[i]);
    }
  }
}

void AsyncCopies::check(const BlockState& block_state, const Copy& copy, Warp& warp, const Op& op,
                        const Request& request, unsigned lane) {
  const Copier& copier = block_state.threads[copy.thread];
  const uint64_t block = warp.block->number;
  const auto wait = std::ranges::lower_bound(copier.waits, copy.number, {}, &Wait::last_copy);
  const bool is_awaited = wait != copier.waits.end();
  if (is_awaited && order_.precedes({block, copy.thread, wait->time}, warp, lane)) return;
  const bool is_committed = !copier.batches.empty() && copier.batches.back() >= copy.number;
  const EarlyUse& pending = is_committed ? kUnawaited : kUncommitted;
  const EarlyUse& use = is_awaited ? kUnshared : pending;
  const auto detail = [&] {
    return fmt::format("{} {} {}, when the asynchronous copy into it by {} {}",
                       name_thread(grid_, block, warp.first_thread + lane),
                       op.access == AccessKind::Load ? "read" : "wrote",
                       name_element(warp.kernel(), op, nullptr, request.offset_of(lane)),
                       copy.thread < trace::volume(grid_.threads)
                           ? name_thread(grid_, block, copy.thread)
                           : "another block",
                       use.when);
  };
  const trace::Fault& fault =
      record_fault(warp, lane, {op.index, trace::Fault::DataRace, copy.op}, detail, use.hint);
  if (fault.count > trace::Fault::kMostCounted) has_raced_enough_[op.index] = 1;
}

void AsyncCopies::observe(Warp& warp, const Op& op, const Request& request) {
  if (request.region || has_raced_enough_[op.index] != 0) return;
  BlockState& block_state = block_states_[request.owner->resident_index];
  const AccessNotes::Async role = warp.kernel().notes[op.index].access.async;
  if (role == AccessNotes::HandsOver || role == AccessNotes::Awaits)
    return use_barrier(block_state, warp, request, role == AccessNotes::Awaits);
  const Pattern& pattern = *request.pattern;
  const size_t count = (op.bytes + kCopiedWordBytes - 1) / kCopiedWordBytes;
  for (const unsigned lane : LanesOf{pattern.representatives}) {
    const std::span words(&block_state.words[request.offset_of(lane) / kCopiedWordBytes], count);
    const uint32_t thread = copier_of(warp, request, lane);
    if (role == AccessNotes::Copies) {
      std::ranges::fill(words, Copy{++block_state.threads[thread].begun, thread, op.index});
      continue;
    }
    for (const Copy& copy : words) {
      if (copy.number > block_state.threads[copy.thread].settled)
        check(block_state, copy, warp, op, request, lane);
    }
  }
}

}  // namespace warpmark::vgpu
