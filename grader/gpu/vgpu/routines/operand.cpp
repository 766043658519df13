#include "gpu/vgpu/routines/operand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gpu/vgpu/rows/half.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

using protocol::Array;
using protocol::Element;

template <class T>
T value_at(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
void put(std::byte* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

template <class T>
T nearest(double value) {
  return static_cast<T>(std::fmin(std::fmax(std::nearbyint(value), std::numeric_limits<T>::min()),
                                  std::numeric_limits<T>::max()));
}

Number element_at(Element element, const std::byte* place) {
  switch (element) {
    case Element::Half: return widen_half(value_at<uint16_t>(place), kHalf);
    case Element::BrainFloat: return widen_half(value_at<uint16_t>(place), kBrainFloat);
    case Element::Single: return value_at<float>(place);
    case Element::Double: return value_at<double>(place);
    case Element::Complex: return value_at<std::complex<float>>(place);
    case Element::DoubleComplex: return value_at<Number>(place);
    case Element::Int32: return value_at<int32_t>(place);
    default: return value_at<int8_t>(place);
  }
}

void put_element(Element element, std::byte* place, Number value) {
  switch (element) {
    case Element::Half: return put(place, narrow_to_half(value.real(), kHalf));
    case Element::BrainFloat: return put(place, narrow_to_half(value.real(), kBrainFloat));
    case Element::Single: return put(place, static_cast<float>(value.real()));
    case Element::Double: return put(place, value.real());
    case Element::Complex: return put(place, std::complex<float>(value));
    case Element::DoubleComplex: return put(place, value);
    case Element::Int32: return put(place, nearest<int32_t>(value.real()));
    default: return put(place, nearest<int8_t>(value.real()));
  }
}

/// The array's bytes reach from `before` its address to `after` it.
const Region& region_of(const Memory& memory, const Array& array, const char* what,
                        uint64_t address, double before, double after) {
  const std::string name =
      printable(std::string(array.name.data(), strnlen(array.name.data(), array.name.size())));
  const Region* region = memory.find(address);
  if (!region) {
    throw StrayOperand{
        {.kind = trace::Fault::WildAddress,
         .detail = fmt::format("{} `{}` is not in device memory, or was freed", what, name),
         .count = 1,
         .fatal = true,
         .hint = "The library works on memory from cudaMalloc. With a device pointer mode, scalars "
                 "must lie there too."}};
  }
  const auto offset = static_cast<double>(address - region->address);
  if (before > offset || offset + after > static_cast<double>(region->bytes)) {
    throw StrayOperand{
        {.kind = trace::Fault::OutOfBounds,
         .detail = fmt::format(
             "{} `{}` spans {:.0f} bytes, and its allocation has {:.0f} from there on", what, name,
             before + after, static_cast<double>(region->bytes) - offset + before),
         .count = 1,
         .fatal = true}};
  }
  return *region;
}

}  // namespace

Operand::Operand(const Memory& memory, const Array& array, int64_t batch) : array_(array) {
  if (!array.is_used() || std::ranges::min(array.counts) <= 0) return;
  const uint64_t bytes = protocol::bytes_of(array.element);
  if (array.is_listed != 0) {
    const uint64_t entry = array.address + batch * sizeof(uint64_t);
    array_.address = value_at<uint64_t>(
        region_of(memory, array, "the list of pointers", entry, 0, sizeof(uint64_t)).at(entry));
  } else {
    array_.address +=
        static_cast<uint64_t>(batch) * static_cast<uint64_t>(array.batch_step) * bytes;
  }
  double before = 0;
  auto after = static_cast<double>(bytes);
  for (size_t axis = 0; axis < array.counts.size(); ++axis) {
    const double reach = static_cast<double>(count(axis) - 1) *
                         static_cast<double>(array.steps.at(axis)) * static_cast<double>(bytes);
    (reach < 0 ? before : after) += std::abs(reach);
  }
  region_ = &region_of(memory, array, "the array", array_.address, before, after);
}

bool Operand::is_stored(int64_t row, int64_t column) const {
  if (array_.triangle == Array::Both) return true;
  if (row == column) return array_.rest != Array::ZerosAndUnitDiagonal;
  return (row > column) == (array_.triangle == Array::Lower);
}

std::byte* Operand::place_of(int64_t row, int64_t column, int64_t slice) const {
  const auto& [down, across, deep] = array_.steps;
  return region_->at(array_.address + (row * down + column * across + slice * deep) *
                                          protocol::bytes_of(array_.element));
}

Number Operand::at(int64_t row, int64_t column, int64_t slice) const {
  // An index beyond an axis of one element stands for that element.
  row = std::min(row, count(0) - 1);
  column = std::min(column, count(1) - 1);
  bool conjugates = array_.is_conjugated != 0;
  if (!is_stored(row, column)) {
    if (array_.rest < Array::Mirrored || count(0) != count(1)) return row == column ? 1 : 0;
    std::swap(row, column);
    conjugates ^= array_.rest == Array::MirroredAndConjugated;
  }
  const Number value =
      element_at(array_.element, place_of(row, column, std::min(slice, count(2) - 1)));
  if (row == column && array_.rest == Array::MirroredAndConjugated) return value.real();
  return conjugates ? std::conj(value) : value;
}

void Operand::set(int64_t row, int64_t column, int64_t slice, Number value) const {
  if (row >= count(0) || column >= count(1) || slice >= count(2) || !is_stored(row, column)) return;
  const bool is_real = row == column && array_.rest == Array::MirroredAndConjugated;
  put_element(array_.element, place_of(row, column, slice), is_real ? value.real() : value);
}

std::vector<ByteRange> Operand::ranges() const {
  std::vector<ByteRange> all;
  if (!region_) return all;
  const uint64_t bytes = protocol::bytes_of(array_.element);
  const bool by_rows = std::abs(array_.steps[1]) == 1 && count(1) > 1;
  const size_t inner = by_rows ? 1 : 0;
  const bool is_dense = std::abs(array_.steps.at(inner)) == 1 && array_.triangle == Array::Both;
  for (int64_t slice = 0; slice < count(2); ++slice) {
    for (int64_t line = 0; line < count(1 - inner); ++line) {
      const int64_t run = is_dense ? count(inner) : 1;
      for (int64_t at = is_dense && array_.steps.at(inner) < 0 ? run - 1 : 0; at < count(inner);
           at += run) {
        const auto [row, column] = by_rows ? std::pair(line, at) : std::pair(at, line);
        if (!is_stored(row, column)) continue;
        const uint64_t begin = region_->address + (place_of(row, column, slice) - region_->data);
        if (all.empty() || all.back().end != begin) all.push_back({begin, begin});
        all.back().end += run * bytes;
      }
    }
  }
  return all;
}

}  // namespace warpmark::vgpu
