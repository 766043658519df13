#include "vgpu/streams/launch_uses.hpp"

#include <bit>

namespace warpmark::vgpu {
namespace {

Use::Way way_of(const Kernel& kernel, const Op& op) {
  if (op.access == AccessKind::Atomic) return kernel.has_fences ? Use::Signal : Use::AtomicWrite;
  const bool is_plain = kernel.notes[op.index].access.sharing == Sharing::Plain;
  if (op.access == AccessKind::Load) return is_plain ? Use::Read : Use::AtomicRead;
  return is_plain ? Use::Write : Use::Signal;
}

}  // namespace

inline void LaunchUses::Marks::mark(uint64_t begin, uint64_t end) {
  while (begin < end) {
    const uint64_t word = begin / 64;
    if (word / kPageWords >= pages_.size()) pages_.resize(word / kPageWords + 1);
    auto& page = pages_[word / kPageWords];
    if (!page) page = std::make_unique<std::array<uint64_t, kPageWords>>();
    const uint64_t count = std::min(end - begin, 64 - begin % 64);
    (*page)[word % kPageWords] |= UINT64_MAX >> (64 - count) << (begin % 64);
    begin += count;
  }
}

ByteSet LaunchUses::Marks::as_set(uint64_t base) const {
  ByteSet set;
  for (uint64_t page = 0; page < pages_.size(); ++page) {
    for (uint64_t word = 0; pages_[page] && word < kPageWords; ++word) {
      const uint64_t start = base + (page * kPageWords + word) * 64;
      // Adding the lowest bit carries through its run of ones, and the mask then clears that run.
      for (uint64_t bits = (*pages_[page])[word]; bits != 0; bits &= bits + (bits & -bits)) {
        const int first = std::countr_zero(bits);
        set.append({start + first, start + first + std::countr_one(bits >> first)});
      }
    }
  }
  return set;
}

void LaunchUses::on_access(Warp& /*warp*/, const Op& op, const Request& request) {
  if (!request.region) return;
  Latest& latest = latest_[op.index];
  if (latest.region != request.region->index)
    latest = {request.region->index, &marks_[request.region->index].at(way_of(kernel_, op))};
  const Pattern& pattern = *request.pattern;
  if (pattern.end - pattern.begin == int64_t{pattern.distinct} * op.bytes)
    return latest.marks->mark(request.offset + pattern.begin, request.offset + pattern.end);
  for (const unsigned lane : LanesOf{pattern.representatives})
    latest.marks->mark(request.offset_of(lane), request.offset_of(lane) + op.bytes);
}

Uses LaunchUses::collect(const Execution& execution) const {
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
