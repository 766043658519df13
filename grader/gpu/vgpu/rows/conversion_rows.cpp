#include <algorithm>
#include <cmath>
#include <limits>

#include "gpu/vgpu/rows/lanewise.hpp"

namespace warpmark::vgpu {
namespace {

template <class To, class From>
To clamp_integer(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::cmp_less(value, Limits::min())) return Limits::min();
  return std::cmp_greater(value, Limits::max()) ? Limits::max() : static_cast<To>(value);
}

/// An earlier step has already rounded the value to a whole number.
template <class To, class From>
To clamp_real(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(value))
    return sizeof(From) == 8 || sizeof(To) == 8 ? To(u64{1} << (kBits<To> - 1)) : To{0};
  if (value <= static_cast<From>(Limits::min())) return Limits::min();
  return value >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(value);
}

/// This goes through a signed number, since clang's conversion gives -0 for 0 when rounding down.
double from_unsigned(u64 value) {
  if (value >> 63 == 0) return static_cast<double>(static_cast<s64>(value));
  return 2 * static_cast<double>(static_cast<s64>(value >> 1 | (value & 1)));
}

template <class To, class From>
void add_conversion(RowTable& table) {
  const std::string types = std::string(suffix<To>()).append(suffix<From>());
  constexpr bool between_integers = std::is_integral_v<To> && std::is_integral_v<From>;
  const Rows row{table, types, between_integers ? Unit::Free : Unit::Special};
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    row("cvt", [](From a) { return clamp_real<To>(a); });
  } else if constexpr (std::is_same_v<To, double> && std::is_same_v<From, u64>) {
    row("cvt", [](From a) { return from_unsigned(a); });
  } else {
    row("cvt", [](From a) { return static_cast<To>(a); });
  }
  // The decoder first widens the source of a saturating conversion to 64 bits.
  if constexpr (between_integers && sizeof(From) == 8)
    row("cvt.sat", [](From a) { return clamp_integer<To>(a); });
}

template <class... Types>
void add_all_pairs(RowTable& table) {
  const auto add_to = [&]<class To>(To) { (add_conversion<To, Types>(table), ...); };
  (add_to(Types{}), ...);
}

/// An inexact result ends in an odd digit, so that narrowing it further does not round twice.
double rounded_to_odd(u64 value) {
  constexpr u64 kLost = 0x7FF;
  const bool inexact = value >> 53 != 0 && (value & kLost) != 0;
  return static_cast<double>(inexact ? (value & ~kLost) | (kLost + 1) : value);
}

/// tf32 is a float without its 13 lowest bits.
u32 to_tf32(float value, u32 increment) {
  return std::isnan(value) ? 0x7FFFE000 : (std::bit_cast<u32>(value) + increment) & ~0x1FFFU;
}

template <unsigned kWidth, bool kSigned>
u32 packed(s32 high, s32 low, u32 before) {
  constexpr s32 kOnes = (1 << kWidth) - 1;
  constexpr s32 kLeast = kSigned ? -kOnes / 2 - 1 : 0;
  const auto field = [](s32 value) {
    return u64(std::clamp(value, s32{kLeast}, kLeast + kOnes) & kOnes);
  };
  return u32((u64{before} << kWidth | field(high)) << kWidth | field(low));
}

template <unsigned kWidth, bool kSigned>
void add_packing(RowTable& table) {
  const std::string stem = (kSigned ? "cvt.pack.sat.s" : "cvt.pack.sat.u") + std::to_string(kWidth);
  if constexpr (kWidth == 16) {
    Rows{table, ".s32"}(stem, [](s32 a, s32 b) { return packed<kWidth, kSigned>(a, b, 0); });
  } else {
    Rows{table, ".s32.b32"}(stem,
                            [](s32 a, s32 b, u32 c) { return packed<kWidth, kSigned>(a, b, c); });
  }
}

template <unsigned... kWidths>
void add_packings(RowTable& table) {
  (add_packing<kWidths, false>(table), ...);
  (add_packing<kWidths, true>(table), ...);
}

}  // namespace

void add_conversion_rows(RowTable& table) {
  add_all_pairs<u8, s8, u16, s16, u32, s32, u64, s64, float, double>(table);
  add_packings<2, 4, 8, 16>(table);
  const Rows step{table, "", Unit::Free};
  step("_to_odd.u64", [](u64 a) { return rounded_to_odd(a); });
  step("_to_odd.s64",
       [](s64 a) { return a < 0 ? -rounded_to_odd(0 - u64(a)) : rounded_to_odd(a); });
  step("_relu.tf32", [](s32 a) { return std::max(a, 0); });
  step("_finite.tf32", [](u32 a) { return (a & 0x7FFFFFFF) == 0x7F800000 ? a - 0x2000 : a; });
  const Rows row{table, ".tf32.f32", Unit::Special};
  row("cvt.rz", [](float a) { return to_tf32(a, 0); });
  row("cvt.rna", [](float a) { return std::isnan(a) ? 0x7FC00000 : to_tf32(a, 0x1000); });
  row("cvt.rn", [](float a) { return to_tf32(a, 0xFFF + (std::bit_cast<u32>(a) >> 13 & 1)); });
}

}  // namespace warpmark::vgpu
