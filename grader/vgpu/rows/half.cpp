#include "vgpu/rows/half.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>

namespace warpmark::vgpu {
namespace {

constexpr unsigned kSign = 0x8000;

int bias_of(int fraction_bits) { return (1 << (14 - fraction_bits)) - 1; }
unsigned infinity_of(int fraction_bits) { return 0x7FFFU >> fraction_bits << fraction_bits; }

}  // namespace

double widen_half(uint16_t bits, int fraction_bits) {
  const unsigned size = bits & ~kSign;
  const int exponent = static_cast<int>(size >> fraction_bits);
  const unsigned fraction = size & ((1U << fraction_bits) - 1);
  double value = std::ldexp(exponent > 0 ? fraction | 1U << fraction_bits : fraction,
                            std::max(exponent, 1) - bias_of(fraction_bits) - fraction_bits);
  if (size >= infinity_of(fraction_bits)) value = fraction == 0 ? INFINITY : NAN;
  return (bits & kSign) != 0 ? -value : value;
}

uint16_t narrow_to_half(double value, int fraction_bits) {
  if (std::isnan(value)) return 0x7FFF;
  const unsigned sign = std::signbit(value) ? kSign : 0;
  const unsigned infinity = infinity_of(fraction_bits);
  if (std::isinf(value)) return static_cast<uint16_t>(sign | infinity);
  const int least_exponent = 1 - bias_of(fraction_bits);
  const int exponent = value == 0 ? least_exponent : std::max(std::ilogb(value), least_exponent);
  const auto digits =
      static_cast<unsigned>(std::abs(std::nearbyint(std::ldexp(value, fraction_bits - exponent))));
  // The leading digit carries into the exponent field, which also covers a rounding upwards.
  const unsigned size =
      (static_cast<unsigned>(exponent - least_exponent) << fraction_bits) + digits;
  if (size < infinity) return static_cast<uint16_t>(sign | size);
  const int mode = std::fegetround();
  const bool overflows = mode == FE_TONEAREST || mode == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
  return static_cast<uint16_t>(sign | (overflows ? infinity : infinity - 1));
}

double fused_for_half(double a, double b, double c) {
  const double product = a * b;  // exact
  const double sum = product + c;
  const double part = sum - product;
  const double lost = (product - (sum - part)) + (c - part);
  // An inexact sum must end in an odd digit, so that it cannot be taken for a tie.
  if (!std::isfinite(sum) || lost == 0 || (std::bit_cast<uint64_t>(sum) & 1) != 0) return sum;
  return std::nextafter(sum, lost > 0 ? INFINITY : -INFINITY);
}

}  // namespace warpmark::vgpu
