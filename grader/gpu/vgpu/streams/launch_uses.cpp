#include "gpu/vgpu/streams/launch_uses.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kMarkedSectorBytes = 32;
constexpr uint64_t kLongestInBytes = 256;

}  // namespace

Use::Way way_of(const Kernel& kernel, const Op& op) {
  if (op.access == AccessKind::Atomic) return kernel.has_fences ? Use::Signal : Use::AtomicWrite;
  const bool is_plain = kernel.notes[op.index].access.sharing == Sharing::Plain;
  if (op.access == AccessKind::Load) return is_plain ? Use::Read : Use::AtomicRead;
  return is_plain ? Use::Write : Use::Signal;
}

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

inline void LaunchUses::Bitmap::prefetch(uint64_t bit) const {
  const uint64_t page = bit / 64 / kPageWords;
  if (page < pages_.size() && pages_[page])
    __builtin_prefetch(&(*pages_[page])[bit / 64 % kPageWords], 1);
}

bool LaunchUses::Bitmap::has(uint64_t begin, uint64_t end) const {
  while (begin < end) {
    const uint64_t page = begin / 64 / kPageWords;
    const uint64_t count = std::min(end - begin, 64 - begin % 64);
    if (page >= pages_.size() || !pages_[page] ||
        (~(*pages_[page])[begin / 64 % kPageWords] >> begin % 64 << (64 - count)) != 0)
      return false;
    begin += count;
  }
  return true;
}

void LaunchUses::Bitmap::list(uint64_t base, uint64_t unit, std::vector<ByteRange>& ranges) const {
  ByteSet runs;
  for (uint64_t page = 0; page < pages_.size(); ++page) {
    if (!pages_[page]) continue;
    const auto& words = *pages_[page];
    const auto next_used = [&](uint64_t from) -> uint64_t {
      return std::find_if(words.begin() + from, words.end(), std::identity()) - words.begin();
    };
    for (uint64_t word = next_used(0); word < kPageWords; word = next_used(word + 1)) {
      // Adding the lowest bit carries through its run of ones, and the mask then clears that run.
      for (uint64_t bits = words[word]; bits != 0; bits &= bits + (bits & -bits)) {
        const int first = std::countr_zero(bits);
        const uint64_t begin = base + ((page * kPageWords + word) * 64 + first) * unit;
        runs.append({begin, begin + std::countr_one(bits >> first) * unit});
      }
    }
  }
  ranges.insert(ranges.end(), runs.ranges().begin(), runs.ranges().end());
}

[[gnu::always_inline]] inline void LaunchUses::Marks::mark(uint64_t begin, uint64_t end) {
  const uint64_t first = round_up(begin, kMarkedSectorBytes) / kMarkedSectorBytes;
  const uint64_t last = end / kMarkedSectorBytes;
  const bool has_edges = (begin | end) % kMarkedSectorBytes != 0;
  if (has_edges && end - begin <= kLongestInBytes) return bytes.set(begin, end);
  sectors.set(first, last);
  if (!has_edges) return;
  bytes.set(begin, first * kMarkedSectorBytes);
  bytes.set(last * kMarkedSectorBytes, end);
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
  const std::span tiles = std::span(queue_).first(std::exchange(queued_, 0));
  for (const Tile& tile : tiles) tile.marks->sectors.prefetch(tile.begin / kMarkedSectorBytes);
  for (const Tile& tile : tiles) {
    const bool is_solid = tile.pitch == tile.width;
    const uint64_t width = is_solid ? tile.width * tile.rows : tile.width;
    for (int64_t row = 0; row < (is_solid ? 1 : tile.rows); ++row)
      tile.marks->mark(tile.begin + row * tile.pitch, tile.begin + row * tile.pitch + width);
  }
}

[[gnu::noinline]] void LaunchUses::choose_marks(const Op& op, const Region& region) {
  RegionMarks& marks = marks_[region.index];
  marks.memory = region;
  latest_[op.index] = {region.index, &marks.ways.at(way_of(kernel_, op))};
}

void LaunchUses::on_access(Warp& /*warp*/, const Op& op, const Request& request) {
  if (!request.region) return;
  Latest& latest = latest_[op.index];
  if (latest.region != request.region->index) choose_marks(op, *request.region);
  if (queued_ >= queue_.size() - kLanes) flush();
  // A request continues its operation's last one, or in an unrolled loop that of the one before.
  const uint32_t rows = request.step == 0 ? 1 : request.warps;
  const auto continues = [&](size_t index, uint64_t begin) {
    const Tile& left = queue_[index];
    return index < queued_ && left.marks == latest.marks && left.begin + left.width == begin &&
           left.rows == rows && left.pitch == request.step;
  };
  const uint64_t start = request.offset_of(first_lane(request.pattern->run_starts));
  if (!continues(latest.first_tile, start))
    latest.first_tile =
        continues(latest.marks->first_tile, start) ? latest.marks->first_tile : queued_;
  size_t next = latest.marks->first_tile = latest.first_tile;
  request.pattern->for_each_run([&](unsigned first, int64_t lanes) {
    if (continues(next, request.offset_of(first))) {
      queue_[next++].width += lanes * op.bytes;
    } else {
      queue_[queued_++] = {latest.marks, request.offset_of(first), lanes * op.bytes, request.step,
                           rows};
    }
  });
}

bool LaunchUses::has_written(const Region& region, ByteRange range) {
  flush();
  const auto marks = marks_.find(region.index);
  return marks != marks_.end() &&
         std::ranges::any_of(std::span(marks->second.ways).subspan(Use::Write),
                             [&](const Marks& way) {
                               return way.sectors.has(range.begin / kMarkedSectorBytes,
                                                      (range.end - 1) / kMarkedSectorBytes + 1) ||
                                      way.bytes.has(range.begin, range.end);
                             });
}

Uses LaunchUses::collect() {
  flush();
  Uses uses;
  for (const auto& [index, marks] : marks_) {
    for (uint8_t way = 0; way < Use::kWays; ++way) {
      ByteSet bytes = marks.ways.at(way).as_set(marks.memory.address);
      if (!bytes.ranges().empty()) uses.push_back({marks.memory, Use::Way{way}, std::move(bytes)});
    }
  }
  return uses;
}

}  // namespace warpmark::vgpu
