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

/// The addresses are stored as sorted ranges that do not touch.
class ByteSet {
 public:
  ByteSet() = default;
  explicit ByteSet(ByteRange range) { append(range); }

  /// The range must not begin before the last one does.
  void append(ByteRange range);
  const std::vector<ByteRange>& ranges() const { return ranges_; }
  /// The set must not be empty.
  ByteRange hull() const { return {ranges_.front().begin, ranges_.back().end}; }
  std::optional<ByteRange> first_in_common(const ByteSet& other) const;

  bool operator==(const ByteSet&) const = default;

 private:
  std::vector<ByteRange> ranges_;
};

}  // namespace warpmark::vgpu
