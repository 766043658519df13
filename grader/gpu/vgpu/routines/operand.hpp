#pragma once

#include <complex>
#include <optional>

#include "gpu/protocol/routine.hpp"
#include "gpu/vgpu/memory.hpp"
#include "gpu/vgpu/streams/use.hpp"

namespace warpmark::vgpu {

/// Routines compute in double precision, and round each result once.
using Number = std::complex<double>;

/// This is thrown for an array that does not lie within device memory. The fault lacks its line.
struct StrayOperand {
  trace::Fault fault;
};

/// An operand is one batch of a routine's array, within device memory.
class Operand {
 public:
  Operand() = default;
  /// Throws StrayOperand.
  Operand(const Memory& memory, const protocol::Array& array, int64_t batch);

  bool is_used() const { return region_ != nullptr; }
  const protocol::Array& array() const { return array_; }
  const Region& region() const { return *region_; }
  int64_t count(size_t axis) const { return array_.counts.at(axis); }

  /// Returns the element of the whole matrix, of which one triangle may be stored.
  Number at(int64_t row, int64_t column, int64_t slice = 0) const;
  /// Does nothing outside the stored triangle.
  void set(int64_t row, int64_t column, int64_t slice, Number value) const;
  /// Returns the addresses of the stored elements, in no order.
  std::vector<ByteRange> ranges() const;

 private:
  bool is_stored(int64_t row, int64_t column) const;
  std::byte* place_of(int64_t row, int64_t column, int64_t slice) const;

  protocol::Array array_;
  const Region* region_ = nullptr;
};

}  // namespace warpmark::vgpu
