#include "gpu/vgpu/defined_bytes.hpp"

#include <algorithm>
#include <bit>

#include "gpu/vgpu/lanes.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kWordBits = 64;
/// Each block needs the bitmap of its shared memory again.
constexpr uint64_t kMostKeptWords = 4096;

uint64_t low_bits(uint64_t count) {
  return count == kWordBits ? UINT64_MAX : (uint64_t{1} << count) - 1;
}

uint64_t piece_at(uint64_t offset, uint64_t end) {
  return std::min(end - offset, kWordBits - offset % kWordBits);
}

}  // namespace

uint64_t DefinedBytes::bits_at(uint64_t offset, uint64_t count) const {
  if (words_.empty()) return is_complete() ? low_bits(count) : 0;
  return words_[offset / kWordBits] >> offset % kWordBits & low_bits(count);
}

void DefinedBytes::set_bits(uint64_t offset, uint64_t count, uint64_t bits) {
  const uint64_t old = bits_at(offset, count);
  if (old == bits) return;
  if (words_.empty()) words_.assign(bytes_ / kWordBits + 1, is_complete() ? UINT64_MAX : 0);
  words_[offset / kWordBits] ^= (old ^ bits) << offset % kWordBits;
  undefined_ += std::popcount(old) - std::popcount(bits);
}

WARPMARK_VECTORIZED void DefinedBytes::define(uint64_t offset, uint64_t count) {
  if (count == bytes_) undefined_ = 0;
  for (uint64_t at = offset, piece = 0; at < offset + count && !is_complete(); at += piece) {
    piece = piece_at(at, offset + count);
    set_bits(at, piece, low_bits(piece));
  }
  if (!is_complete()) return;
  words_.clear();
  if (words_.capacity() > kMostKeptWords) words_.shrink_to_fit();
}

WARPMARK_VECTORIZED uint64_t DefinedBytes::count_undefined(uint64_t offset, uint64_t count) const {
  if (words_.empty()) return is_complete() ? 0 : count;
  uint64_t defined = 0;
  for (uint64_t at = offset, piece = 0; at < offset + count; at += piece) {
    piece = piece_at(at, offset + count);
    defined += std::popcount(bits_at(at, piece));
  }
  return count - defined;
}

void DefinedBytes::copy(uint64_t offset, const DefinedBytes& source, uint64_t source_offset,
                        uint64_t count) {
  if (source.count_undefined(source_offset, count) == 0) return define(offset, count);
  // CUDA leaves overlapping copies undefined, so the order does not matter.
  for (uint64_t done = 0, piece = 0; done < count; done += piece) {
    piece = std::min(piece_at(offset + done, offset + count),
                     piece_at(source_offset + done, source_offset + count));
    set_bits(offset + done, piece, source.bits_at(source_offset + done, piece));
  }
}

}  // namespace warpmark::vgpu
