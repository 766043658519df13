#pragma once

#include <cstdint>
#include <vector>

namespace warpmark::vgpu {

/// Which bytes of an array have been written: one bit each, and none while all are alike.
class DefinedBytes {
 public:
  explicit DefinedBytes(uint64_t bytes = 0) : bytes_(bytes), undefined_(bytes) {}

  bool is_complete() const { return undefined_ == 0; }
  void define(uint64_t offset, uint64_t count);
  uint64_t count_undefined(uint64_t offset, uint64_t count) const;
  /// A copy passes on what its source lacks. The two may be one array.
  void copy(uint64_t offset, const DefinedBytes& source, uint64_t source_offset, uint64_t count);

 private:
  /// Up to 64 bits that lie in one word.
  uint64_t bits_at(uint64_t offset, uint64_t count) const;
  void set_bits(uint64_t offset, uint64_t count, uint64_t bits);

  uint64_t bytes_;
  uint64_t undefined_;
  std::vector<uint64_t> words_;
};

}  // namespace warpmark::vgpu
