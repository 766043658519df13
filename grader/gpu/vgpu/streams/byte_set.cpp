#include "gpu/vgpu/streams/byte_set.hpp"

#include <algorithm>

namespace warpmark::vgpu {

void ByteSet::append(ByteRange range) {
  if (range.begin >= range.end) return;
  if (ranges_.empty() || range.begin > ranges_.back().end) return ranges_.push_back(range);
  ranges_.back().end = std::max(ranges_.back().end, range.end);
}

std::optional<ByteRange> ByteSet::first_in_common(const ByteSet& other) const {
  auto own = ranges_.begin();
  auto theirs = other.ranges_.begin();
  const auto skip = [](auto& from, auto last, uint64_t address) {
    ++from;
    if (from != last && from->end <= address)
      from = std::ranges::upper_bound(from, last, address, {}, &ByteRange::end);
  };
  while (own != ranges_.end() && theirs != other.ranges_.end()) {
    if (own->end <= theirs->begin) {
      skip(own, ranges_.end(), theirs->begin);
    } else if (theirs->end <= own->begin) {
      skip(theirs, other.ranges_.end(), own->begin);
    } else {
      return ByteRange{std::max(own->begin, theirs->begin), std::min(own->end, theirs->end)};
    }
  }
  return std::nullopt;
}

}  // namespace warpmark::vgpu
