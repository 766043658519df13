#include <cmath>
#include <limits>

#include "vgpu/rows/lanewise.hpp"

namespace warpmark::vgpu {
namespace {

template <class To, class From>
To clamp_integer(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::cmp_less(value, Limits::min())) return Limits::min();
  return std::cmp_greater(value, Limits::max()) ? Limits::max() : static_cast<To>(value);
}

/// The value is whole already: rounding is a step before this one.
template <class To, class From>
To clamp_real(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(value))
    return sizeof(From) == 8 || sizeof(To) == 8 ? To(u64{1} << (kBits<To> - 1)) : To{0};
  if (value <= static_cast<From>(Limits::min())) return Limits::min();
  return value >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(value);
}

template <class To, class From>
void add_conversion(RowTable& table) {
  const std::string types = std::string(suffix<To>()).append(suffix<From>());
  constexpr bool between_integers = std::is_integral_v<To> && std::is_integral_v<From>;
  const Rows row{table, types, between_integers ? Unit::Free : Unit::Special};
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    row("cvt", [](From a) { return clamp_real<To>(a); });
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

}  // namespace

void add_conversion_rows(RowTable& table) {
  add_all_pairs<u8, s8, u16, s16, u32, s32, u64, s64, float, double>(table);
}

}  // namespace warpmark::vgpu
