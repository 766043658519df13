#pragma once

#include <cstdint>

namespace warpmark::vgpu {

/// A floating-point format is identified by the width of its fraction.
inline constexpr int kHalf = 10;
inline constexpr int kBrainFloat = 7;

double widen_half(uint16_t bits, int fraction_bits);
/// Rounds in the current rounding mode.
uint16_t narrow_to_half(double value, int fraction_bits);
/// Returns a * b + c, rounded so that narrowing it to a half does not round twice.
double fused_for_half(double a, double b, double c);

inline constexpr int kE4M3 = 3;
inline constexpr int kE5M2 = 2;

double widen_quarter(uint8_t bits, int fraction_bits);
/// A value that is too large becomes the format's largest number.
uint8_t narrow_to_quarter(double value, int fraction_bits);

}  // namespace warpmark::vgpu
