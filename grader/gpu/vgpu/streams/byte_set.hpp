#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace warpmark::vgpu {

struct ByteRange {
  uint64_t begin = 0;
  uint64_t end = 0;

  bool operator==(const ByteRange&) const = default;
};

/// Addresses, as ranges in rising order that do not touch.
class ByteSet {
 public:
  ByteSet() = default;
  explicit ByteSet(ByteRange range) { append(range); }

  /// The range must not begin before the last one does.
  void append(ByteRange range);
  const std::vector<ByteRange>& ranges() const { return ranges_; }
  /// From the first byte to the last, of a set that has some.
  ByteRange hull() const { return {ranges_.front().begin, ranges_.back().end}; }
  /// The lowest stretch that is in both.
  std::optional<ByteRange> first_in_common(const ByteSet& other) const;

  bool operator==(const ByteSet&) const = default;

 private:
  std::vector<ByteRange> ranges_;
};

}  // namespace warpmark::vgpu
