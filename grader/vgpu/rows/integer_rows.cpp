#include <algorithm>
#include <tuple>

#include "vgpu/rows/lanewise.hpp"

namespace warpmark::vgpu {
namespace {

__extension__ using u128 = unsigned __int128;
__extension__ using s128 = __int128;

template <class T>
using Wide =
    std::tuple_element_t<std::countr_zero(sizeof(T)) - 1,
                         std::conditional_t<std::is_signed_v<T>, std::tuple<s32, s64, s128>,
                                            std::tuple<u32, u64, u128>>>;

/// Arithmetic wraps in PTX; in C++ only unsigned arithmetic does.
template <class T>
auto wrapping(T value) {
  return static_cast<std::make_unsigned_t<Stored<T>>>(value);
}

template <class T>
T high_product(T a, T b) {
  return static_cast<T>(Wide<T>(a) * Wide<T>(b) >> kBits<T>);
}

/// Division by zero gives all ones, as on hardware, and must not trap here.
template <class T>
T quotient(T a, T b) {
  if (b == 0) return T(-1);
  return std::is_signed_v<T> && b == T(-1) ? T(0 - wrapping(a)) : T(a / b);
}

template <class T>
T remainder_of(T a, T b) {
  if (b == 0) return T(-1);
  return std::is_signed_v<T> && b == T(-1) ? 0 : T(a % b);
}

/// What does not depend on the sign is compiled once for both.
template <class U>
void add_signless(const Rows& row) {
  row("add", [](U a, U b) { return U(a + b); });
  row("sub", [](U a, U b) { return U(a - b); });
  row("neg", [](U a) { return U(0 - a); });
  row("mul.lo", [](U a, U b) { return U(wrapping(a) * b); });
  row("mad.lo", [](U a, U b, U c) { return U(wrapping(a) * b + c); });
}

template <class T>
void add_arithmetic(RowTable& table) {
  const Rows row{table, suffix<T>()};
  add_signless<std::make_unsigned_t<T>>(row);
  row("mul.hi", [](T a, T b) { return high_product(a, b); });
  row("mad.hi", [](T a, T b, T c) { return T(wrapping(high_product(a, b)) + wrapping(c)); });
  row("min", [](T a, T b) { return a < b ? a : b; });
  row("max", [](T a, T b) { return a < b ? b : a; });
  row("sad", [](T a, T b, T c) {
    return T(wrapping(c) + wrapping(std::max(a, b)) - wrapping(std::min(a, b)));
  });
  row("setp.lt", [](T a, T b) { return a < b; });
  row("setp.le", [](T a, T b) { return a <= b; });
  row("setp.gt", [](T a, T b) { return a > b; });
  row("setp.ge", [](T a, T b) { return a >= b; });
  if constexpr (std::is_signed_v<T>) row("abs", [](T a) { return a < 0 ? T(0 - wrapping(a)) : a; });
  if constexpr (sizeof(T) < 8) {
    using W = Wide<T>;
    row("mul.wide", [](T a, T b) { return W(W(a) * W(b)); });
    row("mad.wide", [](T a, T b, W c) { return W(wrapping(W(a) * W(b)) + wrapping(c)); });
  }
  const Rows slow_row{table, suffix<T>(), Unit::Special};
  slow_row("div", [](T a, T b) { return quotient(a, b); });
  slow_row("rem", [](T a, T b) { return remainder_of(a, b); });
}

/// The steps of add.cc, addc, sub.cc, subc and madc.
template <class U>
void add_carries(RowTable& table) {
  for (const auto type : {suffix<U>(), suffix<std::make_signed_t<U>>()}) {
    const Rows row{table, type};
    row("_add_carry", [](U a, U b, bool carry) { return U(a + b + U(carry)); });
    row("_sub_carry", [](U a, U b, bool borrow) { return U(a - b - U(borrow)); });
    row("_carry_of_add",
        [](U a, U b, bool carry) { return carry ? U(a + b + 1) <= a : U(a + b) < a; });
    row("_carry_of_sub", [](U a, U b, bool borrow) { return borrow ? a <= b : a < b; });
  }
}

template <class A, class B>
u32 dot_of_bytes(u32 a, u32 b, u32 sum) {
  for (unsigned shift = 0; shift < 32; shift += 8) sum += A(a >> shift) * B(b >> shift);
  return sum;
}

s32 saturated(s64 value) { return static_cast<s32>(std::clamp<s64>(value, INT32_MIN, INT32_MAX)); }

s64 low_24_bits(s32 value) { return static_cast<s32>(wrapping(value) << 8) >> 8; }

}  // namespace

void add_integer_rows(RowTable& table) {
  add_arithmetic<u16>(table);
  add_arithmetic<s16>(table);
  add_arithmetic<u32>(table);
  add_arithmetic<s32>(table);
  add_arithmetic<u64>(table);
  add_arithmetic<s64>(table);
  add_carries<u32>(table);
  add_carries<u64>(table);
  const Rows row{table, ""};
  row("add.sat.s32", [](s32 a, s32 b) { return saturated(s64{a} + b); });
  row("sub.sat.s32", [](s32 a, s32 b) { return saturated(s64{a} - b); });
  row("mul24.lo.s32", [](s32 a, s32 b) { return s32(low_24_bits(a) * low_24_bits(b)); });
  row("mul24.lo.u32", [](u32 a, u32 b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); });
  row("dp4a.u32.u32", [](u32 a, u32 b, u32 c) { return dot_of_bytes<u8, u8>(a, b, c); });
  row("dp4a.s32.s32", [](u32 a, u32 b, u32 c) { return dot_of_bytes<s8, s8>(a, b, c); });
}

}  // namespace warpmark::vgpu
