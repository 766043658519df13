#include "gpu/vgpu/streams/launch_uses.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kMarkedSectorBytes = 32;

bool has_no_gaps(const Pattern& pattern) {
  return pattern.end - pattern.begin == int64_t{pattern.distinct} * pattern.bytes;
}

Use::Way way_of(const Kernel& kernel, const Op& op) {
  if (op.access == AccessKind::Atomic) return kernel.has_fences ? Use::Signal : Use::AtomicWrite;
  const bool is_plain = kernel.notes[op.index].access.sharing == Sharing::Plain;
  if (op.access == AccessKind::Load) return is_plain ? Use::Read : Use::AtomicRead;
  return is_plain ? Use::Write : Use::Signal;
}

}  // namespace

[[gnu::noinline]] void LaunchUses::Bitmap::add_page(uint64_t index) {
  if (index >= pages_.size()) pages_.resize(index + 1);
  pages_[index] = std::make_unique<std::array<uint64_t, kPageWords>>();
}

inline uint64_t& LaunchUses::Bitmap::word(uint64_t index) {
  const uint64_t page = index / kPageWords;
  if (page >= pages_.size() || !pages_[page]) add_page(page);
  return (*pages_[page])[index % kPageWords];
}

[[gnu::always_inline]] inline void LaunchUses::Bitmap::set(uint64_t begin, uint64_t end) {
  if (begin % 64 + (end - begin) < 64) {
    word(begin / 64) |= ((uint64_t{1} << (end - begin)) - 1) << (begin % 64);
    return;
  }
  while (begin < end) {
    const uint64_t count = std::min(end - begin, 64 - begin % 64);
    word(begin / 64) |= UINT64_MAX >> (64 - count) << (begin % 64);
    begin += count;
  }
}

void LaunchUses::Bitmap::list(uint64_t base, uint64_t unit, std::vector<ByteRange>& ranges) const {
  ByteSet runs;
  for (uint64_t page = 0; page < pages_.size(); ++page) {
    for (uint64_t word = 0; pages_[page] && word < kPageWords; ++word) {
      // Adding the lowest bit carries through its run of ones, and the mask then clears that run.
      for (uint64_t bits = (*pages_[page])[word]; bits != 0; bits &= bits + (bits & -bits)) {
        const int first = std::countr_zero(bits);
        const uint64_t begin = base + ((page * kPageWords + word) * 64 + first) * unit;
        runs.append({begin, begin + std::countr_one(bits >> first) * unit});
      }
    }
  }
  ranges.insert(ranges.end(), runs.ranges().begin(), runs.ranges().end());
}

[[gnu::always_inline]] inline void LaunchUses::Marks::mark(uint64_t begin, uint64_t end) {
  if ((begin | end) % kMarkedSectorBytes != 0) return bytes.set(begin, end);
  sectors.set(begin / kMarkedSectorBytes, end / kMarkedSectorBytes);
}

ByteSet LaunchUses::Marks::as_set(uint64_t base) const {
  std::vector<ByteRange> ranges;
  sectors.list(base, kMarkedSectorBytes, ranges);
  const auto coarse = std::ssize(ranges);
  bytes.list(base, 1, ranges);
  std::ranges::inplace_merge(ranges, ranges.begin() + coarse, {}, &ByteRange::begin);
  ByteSet set;
  for (const ByteRange& range : ranges) set.append(range);
  return set;
}

[[gnu::noinline]] void LaunchUses::flush() {
  for (const auto& [marks, range] : std::span(queue_).first(std::exchange(queued_, 0)))
    marks->mark(range.begin, range.end);
}

[[gnu::noinline]] void LaunchUses::mark_slowly(const Op& op, const Request& request) {
  Latest& latest = latest_[op.index];
  if (latest.region != request.region->index) {
    auto& ways = marks_[request.region->index];
    const Use::Way way = way_of(kernel_, op);
    latest = {request.region->index, &ways.at(way), &ways.at(way == Use::Write ? Use::Read : way)};
  }
  const Pattern& pattern = *request.pattern;
  if (has_no_gaps(pattern))
    return latest.marks->mark(request.offset + pattern.begin, request.offset + pattern.end);
  const bool is_in_rows = pattern.rows_are_consecutive && pattern.lanes == kAllLanes;
  constexpr Mask kRowStarts = 0x01010101;
  const uint64_t bytes = uint64_t{op.bytes} * (is_in_rows ? kRowLanes : 1);
  for (const unsigned lane : LanesOf{is_in_rows ? kRowStarts : pattern.representatives})
    latest.marks->mark(request.offset_of(lane), request.offset_of(lane) + bytes);
}

void LaunchUses::on_access(Warp& /*warp*/, const Op& op, const Request& request) {
  if (!request.region) return;
  const Latest& latest = latest_[op.index];
  const Pattern& pattern = *request.pattern;
  if (latest.region != request.region->index || !has_no_gaps(pattern))
    return mark_slowly(op, request);
  const uint64_t begin = request.offset + pattern.begin;
  const uint64_t end = request.offset + pattern.end;
  // A plain write races with all that a read of the same bytes would, so it takes the read's place.
  if (Queued& last = queue_[(queued_ - 1) % queue_.size()]; last.marks == latest.covered &&
                                                            last.range.begin == begin &&
                                                            last.range.end == end && queued_ > 0) {
    last.marks = latest.marks;
    return;
  }
  if (queued_ == queue_.size()) flush();
  queue_[queued_++] = {latest.marks, {begin, end}};
}

Uses LaunchUses::collect(const Execution& execution) {
  flush();
  Uses uses;
  for (const auto& [index, footprint] : execution.footprints) {
    const Region& region = footprint.region;
    const auto marks = marks_.find(index);
    // Observers are not shown the reads of constant memory.
    if (marks == marks_.end())
      uses.push_back({region, Use::Read, ByteSet({footprint.read.begin, footprint.read.end})});
    for (uint8_t way = 0; marks != marks_.end() && way < Use::kWays; ++way)
      uses.push_back({region, Use::Way{way}, marks->second.at(way).as_set(region.address)});
  }
  std::erase_if(uses, [](const Use& use) { return use.bytes.ranges().empty(); });
  return uses;
}

}  // namespace warpmark::vgpu
