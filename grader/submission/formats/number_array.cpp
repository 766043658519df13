#include "submission/formats/number_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "support/text.hpp"

namespace warpmark::submission {
namespace {

double from_half(uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double size = exponent == 0   ? std::ldexp(fraction, -24)
                      : exponent < 31 ? std::ldexp(fraction + 1024, exponent - 25)
                      : fraction == 0 ? INFINITY
                                      : NAN;
  return bits >> 15 != 0 ? -size : size;
}

/// Returns the text after a key of the header, which is a dictionary in Python's syntax.
std::string_view npy_entry(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw UnreadableArray("has a damaged header");
  return trim(header.substr(colon + 1));
}

std::vector<size_t> npy_shape(std::string_view entry) {
  if (!entry.starts_with('(')) throw UnreadableArray("has a damaged header");
  std::vector<size_t> shape;
  for (const std::string& word :
       split_words(replace_all(std::string(entry.substr(1, entry.find(')') - 1)), ",", " "))) {
    if (std::from_chars(word.data(), word.data() + word.size(), shape.emplace_back()).ec !=
            std::errc{} ||
        shape.size() > 32)
      throw UnreadableArray("has a damaged header");
  }
  return shape;
}

Bytes in_row_order(const NumberArray& array, bool is_by_column, bool is_big_endian) {
  std::string ordered(array.bytes().size(), '\0');
  const size_t width = array.width();
  for (size_t from = 0; from < array.size(); ++from) {
    size_t to = from;
    if (is_by_column) {
      to = 0;
      for (size_t rest = from; const size_t length : array.shape) {
        to = to * length + rest % length;
        rest /= length;
      }
    }
    char* const value = ordered.data() + to * width;
    array.bytes().copy(value, width, from * width);
    if (is_big_endian) std::reverse(value, value + width);
  }
  return Bytes(std::move(ordered));
}

}  // namespace

NumberArray::NumberArray(std::string_view type, Bytes bytes, std::vector<size_t> dimensions)
    : shape(std::move(dimensions)), bytes_(std::move(bytes)) {
  if (!is_one_of(type, "f2|f4|f8|i1|i2|i4|i8|u1|u2|u4|u8|b1"))
    throw UnreadableArray(
        fmt::format("has the type '{}', which is no plain number", printable(type, 20)));
  kind_ = type[0] == 'b' ? 'u' : type[0];
  width_ = type[1] - '0';
}

uint64_t NumberArray::bits(size_t index) const {
  uint64_t value = 0;
  std::memcpy(&value, bytes().data() + index * width_, width_);
  return value;
}

int64_t NumberArray::as_signed(size_t index) const {
  const size_t unused = 64 - 8 * width_;
  return static_cast<int64_t>(bits(index) << unused) >> unused;
}

double NumberArray::operator[](size_t index) const {
  if (kind_ == 'i') return static_cast<double>(as_signed(index));
  if (kind_ == 'u') return static_cast<double>(bits(index));
  if (width_ == 2) return from_half(bits(index));
  return width_ == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits(index)))
                     : std::bit_cast<double>(bits(index));
}

std::string NumberArray::text(size_t index) const {
  if (kind_ == 'i') return std::to_string(as_signed(index));
  if (kind_ == 'u') return std::to_string(bits(index));
  const double value = (*this)[index];
  return width_ < 8 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

NumberArray read_npy(const Bytes& file) {
  const std::string_view bytes = file.view();
  if (!bytes.starts_with("\x93NUMPY") || bytes.size() < 12)
    throw UnreadableArray("is no .npy file");
  const size_t start = bytes[6] == 1 ? 10 : 12;
  uint32_t length = 0;
  std::memcpy(&length, bytes.data() + 8, start - 8);
  if (length > bytes.size() - start) throw UnreadableArray("is cut short");
  const std::string_view header = bytes.substr(start, length);
  const std::string_view quoted = npy_entry(header, "descr");
  if (quoted.size() < 4) throw UnreadableArray("has a damaged header");
  const std::string_view type = quoted.substr(2, quoted.find(quoted[0], 2) - 2);
  NumberArray array(type, file.from(start + length), npy_shape(npy_entry(header, "shape")));
  auto wanted = static_cast<double>(array.width());
  for (const size_t size : array.shape) wanted *= static_cast<double>(size);
  if (static_cast<double>(array.bytes().size()) != wanted)
    throw UnreadableArray(fmt::format("has {} bytes of data, but its header announces {:.0f}",
                                      array.bytes().size(), wanted));
  const bool is_by_column = npy_entry(header, "fortran_order").starts_with("True");
  if (!is_by_column && quoted[1] != '>') return array;
  return {type, in_row_order(array, is_by_column, quoted[1] == '>'), array.shape};
}

}  // namespace warpmark::submission
