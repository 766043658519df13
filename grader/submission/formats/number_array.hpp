#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "support/bytes.hpp"

namespace warpmark::submission {

/// The message completes "The file ...", as in "is cut short".
struct UnreadableArray : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A NumberArray reads little-endian numbers of one type from bytes, row by row.
class NumberArray {
 public:
  NumberArray() = default;
  /// `type` is written as in NumPy: f4 is a float, and u1 a byte. Throws UnreadableArray.
  NumberArray(std::string_view type, Bytes bytes, std::vector<size_t> dimensions = {});

  size_t size() const { return bytes_.view().size() / width_; }
  size_t width() const { return width_; }
  bool is_whole() const { return kind_ != 'f'; }
  bool has_type_of(const NumberArray& other) const {
    return kind_ == other.kind_ && width_ == other.width_;
  }
  std::string_view bytes() const { return bytes_.view(); }
  double operator[](size_t index) const;
  uint64_t bits(size_t index) const;
  /// Formats the value with enough digits to round-trip.
  std::string text(size_t index) const;

  /// A plain list has no shape. A picture has rows, columns and channels.
  std::vector<size_t> shape;
  /// This is the value of full brightness in a picture, and 0 in any other array.
  unsigned brightest = 0;

 private:
  int64_t as_signed(size_t index) const;

  char kind_ = 'u';
  size_t width_ = 1;
  Bytes bytes_;
};

/// Reads a file of NumPy's `save`. Throws UnreadableArray.
NumberArray read_npy(const Bytes& file);

}  // namespace warpmark::submission
