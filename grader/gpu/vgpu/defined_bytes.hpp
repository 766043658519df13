#pragma once

#include <cstdint>
#include <vector>

namespace warpmark::vgpu {

/// Tracks the written bytes of an array. The bitmap is allocated only while some bytes differ.
class DefinedBytes {
 public:
  explicit DefinedBytes(uint64_t bytes = 0) : bytes_(bytes), undefined_(bytes) {}

  /// Starts anew with nothing written, and keeps the bitmap's storage.
  void reset(uint64_t bytes) {
    bytes_ = undefined_ = bytes;
    words_.clear();
  }
  bool is_complete() const { return undefined_ == 0; }
  void define(uint64_t offset, uint64_t count);
  /// The range must not be empty.
  bool covers(uint64_t offset, uint64_t count) const {
    if (words_.empty() || offset % 64 + count > 64) return count_undefined(offset, count) == 0;
    return (~words_[offset / 64] >> offset % 64 << (64 - count)) == 0;
  }
  uint64_t count_undefined(uint64_t offset, uint64_t count) const;
  /// Copies the source's state, unwritten bytes included. The source may be this array.
  void copy(uint64_t offset, const DefinedBytes& source, uint64_t source_offset, uint64_t count);

 private:
  /// The range must lie within one 64-bit word.
  uint64_t bits_at(uint64_t offset, uint64_t count) const;
  void set_bits(uint64_t offset, uint64_t count, uint64_t bits);

  uint64_t bytes_;
  uint64_t undefined_;
  std::vector<uint64_t> words_;
};

}  // namespace warpmark::vgpu
