#include "gpu/vgpu/rows/half.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>

namespace warpmark::vgpu {
namespace {

constexpr unsigned kSign = 0x8000;
constexpr unsigned kQuarterSign = 0x80;

unsigned infinity_of(int fraction_bits) { return 0x7FFFU >> fraction_bits << fraction_bits; }
/// E4M3 has no infinity, and only one NaN.
unsigned largest_quarter(int fraction_bits) { return fraction_bits == kE4M3 ? 0x7E : 0x7B; }

/// A Format encodes finite numbers only, without their sign.
struct Format {
  int bits;
  int fraction_bits;

  int least_exponent() const { return 2 - (1 << (bits - 2 - fraction_bits)); }

  double decode(unsigned size) const {
    const int exponent = static_cast<int>(size >> fraction_bits);
    const unsigned fraction = size & ((1U << fraction_bits) - 1);
    return std::ldexp(exponent > 0 ? fraction | 1U << fraction_bits : fraction,
                      std::max(exponent - 1, 0) + least_exponent() - fraction_bits);
  }

  /// Rounds in the current mode; the result may lie beyond the format's range.
  unsigned encode(double value) const {
    const int least = least_exponent();
    const int exponent = value == 0 ? least : std::max(std::ilogb(value), least);
    const auto digits = static_cast<unsigned>(
        std::abs(std::nearbyint(std::ldexp(value, fraction_bits - exponent))));
    // The leading digit carries into the exponent field, which also covers a rounding upwards.
    return (static_cast<unsigned>(exponent - least) << fraction_bits) + digits;
  }
};

}  // namespace

double widen_half(uint16_t bits, int fraction_bits) {
  const unsigned size = bits & ~kSign;
  const unsigned infinity = infinity_of(fraction_bits);
  double value = Format{16, fraction_bits}.decode(size);
  if (size >= infinity) value = size == infinity ? INFINITY : NAN;
  return (bits & kSign) != 0 ? -value : value;
}

uint16_t narrow_to_half(double value, int fraction_bits) {
  if (std::isnan(value)) return 0x7FFF;
  const unsigned sign = std::signbit(value) ? kSign : 0;
  const unsigned infinity = infinity_of(fraction_bits);
  if (std::isinf(value)) return static_cast<uint16_t>(sign | infinity);
  const unsigned size = Format{16, fraction_bits}.encode(value);
  if (size < infinity) return static_cast<uint16_t>(sign | size);
  const int mode = std::fegetround();
  const bool overflows = mode == FE_TONEAREST || mode == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
  return static_cast<uint16_t>(sign | (overflows ? infinity : infinity - 1));
}

double fused_for_half(double a, double b, double c) {
  const double product = a * b;  // The product of two halves is exact.
  const double sum = product + c;
  const double part = sum - product;
  const double lost = (product - (sum - part)) + (c - part);
  // An inexact sum must end in an odd digit, so that it cannot be taken for a tie.
  if (!std::isfinite(sum) || lost == 0 || (std::bit_cast<uint64_t>(sum) & 1) != 0) return sum;
  return std::nextafter(sum, lost > 0 ? INFINITY : -INFINITY);
}

double widen_quarter(uint8_t bits, int fraction_bits) {
  if (fraction_bits == kE5M2) return widen_half(static_cast<uint16_t>(bits << 8), kHalf);
  const unsigned size = bits & ~kQuarterSign;
  const double value =
      size > largest_quarter(fraction_bits) ? NAN : Format{8, fraction_bits}.decode(size);
  return (bits & kQuarterSign) != 0 ? -value : value;
}

uint8_t narrow_to_quarter(double value, int fraction_bits) {
  if (std::isnan(value)) return 0x7F;
  const unsigned largest = largest_quarter(fraction_bits);
  const unsigned size = std::isinf(value) ? largest : Format{8, fraction_bits}.encode(value);
  return static_cast<uint8_t>((std::signbit(value) ? kQuarterSign : 0) | std::min(size, largest));
}

}  // namespace warpmark::vgpu
