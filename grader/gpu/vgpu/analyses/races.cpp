#include "gpu/vgpu/analyses/races.hpp"

#include <utility>

namespace warpmark::vgpu {
namespace {

constexpr size_t kStampsPerGranule = 3;
constexpr size_t kCells = ShadowPage::kCells;

uint64_t barrier_place(const Warp& warp, uint32_t barrier) {
  const Block& block = *warp.block;
  return ~((barrier == kClusterBarrier ? block.cluster->number : block.number) * (kBarriers + 1) +
           barrier);
}

}  // namespace

Races::Races(const Grid& grid, ShadowPool& pool, uint64_t most_bytes)
    : kernel_(*grid.kernel),
      warps_per_block_(grid.warps_per_block()),
      has_clusters_(grid.cluster_size() > 1),
      pool_(pool),
      most_bytes_(most_bytes),
      format_(grid),
      conflicts_(kernel_),
      flags_(grid, order_),
      sites_(kernel_.ops.size()) {
  for (const Op& op : kernel_.ops) {
    const AccessNotes& notes = kernel_.notes[op.index].access;
    Site& site = sites_[op.index];
    site.is_plain = notes.sharing == Sharing::Plain;
    if (op.access == AccessKind::Load) site.contents = ShadowPage::kLoads;
    if (op.access == AccessKind::Atomic && notes.sharing == Sharing::Atomic && !op.polls &&
        !kernel_.has_fences)
      site.contents = ShadowPage::kAtomics;
  }
}

void Races::begin_interval(const Block& block) {
  BlockState& state = *block_states_[block.resident_index];
  state.path = has_clusters_ ? CleanPaths::kUnknown : CleanPaths::kStart;
  state.is_path_entered = has_clusters_;
  state.shared.loads.clear();
  if (std::exchange(state.shared.is_written, false)) state.shared.shadow.clear();
  if (std::exchange(state.has_stored, false))
    std::ranges::fill(state.storers, std::array<Mask, 16>{});
}

void Races::on_block_start(Block& block) {
  latest_block_ = std::max(latest_block_, block.number);
  order_.start_block(block, warps_per_block_);
  flags_.start_block(block);
  while (block_states_.size() <= block.resident_index)
    block_states_.emplace_back(std::make_unique<BlockState>(pool_, block.shared.size()))
        ->storers.resize(warps_per_block_);
  begin_interval(block);
}

void Races::on_block_sync(const Block& block) {
  order_.sync_block(block);
  // The other blocks of a cluster can still race with what came before the barrier.
  if (!has_clusters_) begin_interval(block);
}

void Races::on_arrive(const Warp& warp, Mask lanes, uint32_t barrier) {
  leave_path(*warp.block);
  order_.fence(warp, lanes, barrier != kClusterBarrier);
  order_.signal(warp, first_lane(lanes), barrier_place(warp, barrier));
}

void Races::on_depart(const Warp& warp, Mask lanes, uint32_t barrier) {
  for (const unsigned lane : LanesOf{lanes})
    order_.receive(warp, lane, barrier_place(warp, barrier));
}

void Races::enter_listed_loads(Array& array) {
  array.is_written = true;
  has_forgotten_ |= array.loads.has_gap();
  array.loads.for_each([&](const LoadList::Shape& shape, uint64_t offset, Stamp stamp) {
    const unsigned bits = array.shadow.fit(shape.bytes);
    if (shape.is_run && shape.bytes == 1U << bits &&
        enter_unshared(array.shadow, offset >> bits, std::popcount(shape.lanes),
                       stamp + first_lane(shape.lanes)))
      return;
    for (const unsigned lane : LanesOf{shape.lanes}) {
      const uint64_t first = (offset + shape.deltas[lane]) >> bits;
      for (uint64_t granule = first; granule < first + (shape.bytes >> bits); ++granule) {
        ShadowPage& page = array.shadow.page_of(granule);
        page.contents = ShadowPage::kLoads;
        enter_alike(array.shadow, page, granule % kCells, stamp + lane);
      }
    }
    stay_within_memory();
  });
}

/// The page must hold only loads, or only atomics. Two are enough, as one of their threads differs
/// from that of any later access.
void Races::enter_alike(Shadow& shadow, ShadowPage& page, size_t cell, Stamp stamp) const {
  Stamp& first = page.cells[cell];
  if (first == 0 || ((first ^ stamp) & format_.who()) == 0) {
    first = stamp;
    return;
  }
  ShadowPage& second = shadow.page_behind(page);
  Stamp& latest = second.cells[cell];
  // After a sync, another thread must not displace the latest reader.
  if (((first ^ stamp) & format_.when()) != 0 && latest != 0 &&
      ((latest ^ stamp) & format_.who()) != 0)
    shadow.page_behind(second).cells[cell] = latest;
  latest = stamp;
}

/// This fast path takes lanes on one page that holds only their kind of access.
bool Races::enter_alike(Shadow& shadow, const Op& op, const Request& request, Stamp stamp) {
  const Pattern& pattern = *request.pattern;
  const unsigned bits = shadow.fit(op.bytes);
  const uint64_t first = (request.offset + pattern.begin) >> bits;
  const ShadowPage::Contents contents = sites_[op.index].contents;
  if (contents == ShadowPage::kWrites ||
      first / kCells != ((request.offset + pattern.end - 1) >> bits) / kCells)
    return false;
  ShadowPage& page = shadow.page_of(first);
  if ((page.contents |= contents) != contents) return false;
  for (const unsigned lane : LanesOf{pattern.representatives})
    enter_alike(shadow, page, (request.offset_of(lane) >> bits) % kCells, stamp + lane);
  return true;
}

Stamp Races::owner_bits(Stamp stamp) const {
  return (stamp & StampFormat::kWrites) != 0 ? format_.who() : format_.who_and_when();
}

/// This fast path takes whole warps on consecutive granules that have no page yet, if each warp's
/// are unused or its own.
bool Races::enter_runs(Shadow& shadow, uint64_t granule, uint32_t warps, Stamp stamp) {
  constexpr uint64_t kTripsAhead = 4;
  const std::span<Stamp> runs = shadow.runs_at(granule, warps);
  const bool writes = (stamp & StampFormat::kWrites) != 0;
  if (!writes && format_.moment_of(stamp, 0).thread == 0)
    run_step_ = granule - std::exchange(last_run_, granule);
  for (const uint64_t run : {0U, warps - 1}) {
    if (!writes) shadow.prefetch_run(granule + run_step_ * kTripsAhead + run * kLanes);
  }
  Stamp foreign = 0;
  for (size_t i = 0; i < runs.size(); ++i)
    foreign |= runs[i] == 0 ? 0 : runs[i] ^ (stamp + i * kLanes);
  if (runs.empty() || (foreign & owner_bits(stamp)) != 0) return false;
  for (size_t i = 0; i < runs.size(); ++i)
    runs[i] = runs[i] == 0 || writes ? stamp + i * kLanes : runs[i];
  return true;
}

/// This fast path takes lanes on consecutive granules that are all unused or all their own.
bool Races::enter_unshared(Shadow& shadow, uint64_t granule, unsigned lanes, Stamp stamp) {
  if (granule % kCells + lanes > kCells) return false;
  if (lanes == kLanes && enter_runs(shadow, granule, 1, stamp)) return true;
  const bool writes = (stamp & StampFormat::kWrites) != 0;
  ShadowPage& page = shadow.page_of(granule);
  if (page.more) return false;
  Stamp* const cells = &page.cells[granule % kCells];
  Stamp foreign = 0;
  Stamp used = 0;
  WARPMARK_VECTOR_LOOP
  for (size_t lane = 0; lane < lanes; ++lane) {
    used |= cells[lane];
    foreign |= cells[lane] ^ (stamp + lane);
  }
  if (used != 0 && (foreign & owner_bits(stamp)) != 0) return false;
  if (used != 0 && !writes) return true;
  WARPMARK_VECTOR_LOOP
  for (size_t lane = 0; lane < lanes; ++lane) cells[lane] = stamp + lane;
  page.contents |= ShadowPage::contents_of(stamp);
  return true;
}

/// Threads that store the same value, and then read it, get the same in any order.
bool Races::is_agreed(Stamp earlier, bool has_unordered_store, const Visit& visit) const {
  if (visit.op.access == AccessKind::Load) {
    const auto& storers =
        block_states_[visit.warp.block->resident_index]->storers[visit.warp.first_thread / kLanes];
    return (earlier & StampFormat::kAgreed) != 0 &&
           has_lane(storers[format_.op_of(earlier) % storers.size()], visit.lane);
  }
  return has_unordered_store && kernel_.ops[format_.op_of(earlier)].access != AccessKind::Atomic &&
         stores_same_value(visit.warp, visit.op, visit.request, visit.lane);
}

/// An access replaces an earlier, ordered one if whatever races with that one races with it too.
bool Races::replaces(const Op& op, Stamp earlier) const {
  if (op.access == AccessKind::Load && (earlier & StampFormat::kWrites) != 0) return false;
  return kernel_.notes[op.index].access.sharing <=
         kernel_.notes[format_.op_of(earlier)].access.sharing;
}

[[gnu::noinline]] void Races::check_and_enter(Shadow& shadow, uint64_t granule, Stamp stamp,
                                              const Visit& visit) {
  const size_t cell = granule % kCells;
  const bool writes = visit.op.access != AccessKind::Load;
  ShadowPage& first_page = shadow.page_of(granule);
  const ShadowPage::Contents contents = sites_[visit.op.index].contents;
  if ((first_page.contents |= contents) == contents && contents != ShadowPage::kWrites)
    return enter_alike(shadow, first_page, cell, stamp);
  if (first_page.cells[cell] == 0) {
    first_page.cells[cell] = stamp;
    return;
  }

  std::array<Stamp, kStampsPerGranule + 1> kept{};
  std::array<bool, kStampsPerGranule> unordered{};
  size_t count = 0;
  bool has_unordered_store = false;
  bool has_polled = false;
  for (const ShadowPage* page = &first_page; page && page->cells[cell] != 0; page = page->more) {
    const Stamp earlier = page->cells[cell];
    const bool ordered =
        order_.precedes(format_.moment_of(earlier, latest_block_), visit.warp, visit.lane);
    has_polled |= ordered && kernel_.ops[format_.op_of(earlier)].polls;
    if (ordered && replaces(visit.op, earlier)) continue;
    unordered[count] = !ordered && (writes || (earlier & StampFormat::kWrites) != 0);
    has_unordered_store |=
        !ordered && kernel_.ops[format_.op_of(earlier)].access == AccessKind::Store;
    kept[count++] = earlier;
  }
  bool has_twin = false;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t earlier_op = format_.op_of(kept[i]);
    if (!unordered[i]) continue;
    ++unordered_pairs_;
    const Moment earlier = format_.moment_of(kept[i], latest_block_);
    const auto kind =
        conflicts_.judge(earlier_op, visit.op.index, reach_between(earlier, visit.warp),
                         flags_.is_polled(visit.request, visit.lane));
    has_twin |= !kind && earlier_op == visit.op.index && i > 0;
    // A thread that has counted the others in, as the last block does, may use the counter plainly.
    if (!kind || (has_polled && kernel_.notes[earlier_op].access.sharing != Sharing::Plain))
      continue;
    if (!is_agreed(kept[i], has_unordered_store, visit)) {
      conflicts_.report(*kind, earlier, earlier_op, visit.warp, visit.op, visit.request,
                        visit.lane);
    } else if (writes && (kept[i] & StampFormat::kWrites) != 0) {
      kept[i] |= StampFormat::kAgreed;
      stamp |= StampFormat::kAgreed;
    }
  }
  // When the granule is full its latest stamp is evicted, unless that is the only write.
  const auto is_write = [](Stamp other) { return (other & StampFormat::kWrites) != 0; };
  if (count == kStampsPerGranule && !writes && is_write(kept[count - 1]) && !is_write(kept[0]))
    kept[count - 2] = kept[count - 1];
  if (count == kStampsPerGranule || (has_twin && format_.op_of(kept[count - 1]) == visit.op.index))
    --count;
  kept[count] = stamp;
  ShadowPage* page = &first_page;
  for (size_t i = 0; page; ++i) {
    page->cells[cell] = kept[i];
    page = i < count ? &shadow.page_behind(*page) : page->more;
  }
}

void Races::stay_within_memory() {
  while (pool_.bytes_in_use() > most_bytes_) {
    has_forgotten_ = true;
    const auto largest = std::ranges::max_element(
        regions_, {}, [](const auto& entry) { return entry.second.shadow.page_count(); });
    if (largest == regions_.end() || largest->second.shadow.page_count() == 0) return;
    for (int i = 0; i < 64 && largest->second.shadow.page_count() > 0; ++i)
      largest->second.shadow.forget_oldest_page();
  }
}

WARPMARK_WIDEST void Races::enter(Array& array, Warp& first, const Op& op, const Request& request,
                                  Stamp stamp) {
  const Pattern& pattern = *request.pattern;
  if (!array.is_written) enter_listed_loads(array);
  if (op.access == AccessKind::Store) {
    BlockState& state = *block_states_[first.block->resident_index];
    for (auto& storers :
         std::span(state.storers).subspan(first.first_thread / kLanes, request.warps))
      storers[op.index % storers.size()] |= pattern.lanes;
    state.has_stored = true;
  }
  if (conflicts_.has_raced_enough(op)) return;
  const unsigned bits = array.shadow.fit(op.bytes);
  const bool fills_granules = op.bytes == 1U << bits;
  const bool has_runs = fills_granules && sites_[op.index].is_plain && pattern.collisions == 1;
  const bool is_one_stretch = pattern.layout == Pattern::Rows32 && request.step == pattern.end;
  if (has_runs && is_one_stretch &&
      enter_runs(array.shadow, request.offset >> bits, request.warps, stamp))
    return stay_within_memory();
  for_each_warp(first, request, [&](Warp& warp, const Request& own) {
    Mask rest = op.access == AccessKind::Store ? pattern.lanes : pattern.representatives;
    if (has_runs) {
      pattern.for_each_run([&](unsigned lane, unsigned lanes) {
        if (enter_unshared(array.shadow, own.offset_of(lane) >> bits, lanes, stamp + lane))
          rest &= ~(first_lanes(lanes) << lane);
      });
    } else if (fills_granules && enter_alike(array.shadow, op, own, stamp)) {
      rest = 0;
    }
    for (const unsigned lane : LanesOf{rest}) {
      const uint64_t begin = own.offset_of(lane) >> bits;
      for (uint64_t granule = begin; granule < begin + (op.bytes >> bits); ++granule)
        check_and_enter(array.shadow, granule, stamp + lane, {warp, op, own, lane});
    }
    stamp += kLanes;
  });
  stay_within_memory();
}

/// All warps of the request must be at the same time.
void Races::record_at_once(Array& array, Warp& first, const Op& op, const Request& request) {
  const Stamp stamp = format_.make(first, op, order_.time_of(first));
  if (op.access == AccessKind::Load && !array.is_written)
    return array.loads.add(op, request, stamp, format_);
  enter(array, first, op, request, stamp);
}

void Races::record(Array& array, Warp& first, const Op& op, const Request& request) {
  const bool is_plain = sites_[op.index].is_plain;
  if (is_plain && order_.is_level(*first.block)) return record_at_once(array, first, op, request);
  for_each_warp(first, request, [&](Warp& warp, const Request& own) {
    if (!is_plain) flags_.pass(warp, op, own);
    record_at_once(array, warp, op, own);
  });
}

[[gnu::noinline]] void Races::enter_path(Block& block) {
  BlockState& state = *block_states_[block.resident_index];
  if (std::exchange(state.is_path_entered, true)) return;
  for (const CleanPaths::Step& step : paths_.steps_of(state.path)) {
    record_at_once(state.shared, block.warps[step.first_thread / kLanes], kernel_.ops[step.op],
                   {nullptr, &block, step.offset, &block.shared[step.offset],
                    &paths_.pattern_of(step), step.warps, step.warp_step});
  }
}

/// A path holds only plain requests, with nothing between them that orders threads.
void Races::leave_path(Block& block) {
  BlockState& state = *block_states_[block.resident_index];
  if (state.path == CleanPaths::kUnknown) return;
  enter_path(block);
  state.path = CleanPaths::kUnknown;
}

void Races::access_shared(Warp& first, const Op& op, const Request& request) {
  BlockState& state = *block_states_[request.owner->resident_index];
  if (!sites_[op.index].is_plain) leave_path(*first.block);
  if (state.path == CleanPaths::kUnknown) return record(state.shared, first, op, request);
  const CleanPaths::Step step{op.index,     first.first_thread, request.warps,
                              request.step, request.offset,     request.pattern->id};
  const CleanPaths::Path known = paths_.follow(state.path, step);
  if (known != CleanPaths::kUnknown && !state.is_path_entered) {
    state.path = known;
    return;
  }
  enter_path(*first.block);
  const uint64_t pairs_before = unordered_pairs_;
  record(state.shared, first, op, request);
  // Sampled blocks run their warps in another order than the rest.
  const bool is_worth_keeping =
      known == CleanPaths::kUnknown && unordered_pairs_ == pairs_before && !first.block->is_sampled;
  state.path = is_worth_keeping ? paths_.extend(state.path, step, *request.pattern) : known;
}

void Races::on_access(Warp& first, const Op& op, const Request& request) {
  if (!request.region) return access_shared(first, op, request);
  Site& site = sites_[op.index];
  if (request.region != site.region) {
    site.region = request.region;
    site.array =
        &regions_.try_emplace(request.region->index, pool_, request.region->bytes).first->second;
  }
  record(*site.array, first, op, request);
}

}  // namespace warpmark::vgpu
