#include <algorithm>
#include <tuple>

#include "gpu/vgpu/rows/lanewise.hpp"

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
  const T divisor = b == 0 || (std::is_signed_v<T> && b == T(-1)) ? T{1} : b;
  // Doubles divide narrower integers exactly, and unlike those they have vector instructions.
  const T plain =
      sizeof(T) < 8 ? T(static_cast<double>(a) / static_cast<double>(divisor)) : T(a / divisor);
  const T special = b == 0 ? T(-1) : T(0 - wrapping(a));
  return divisor == b ? plain : special;
}

template <class T>
T remainder_of(T a, T b) {
  return b == 0 ? T(-1) : T(wrapping(a) - wrapping(quotient(a, b)) * wrapping(b));
}

/// Operations that do not depend on the sign are compiled once for both types.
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

/// After a subtraction the hardware's flag means "no borrow"; nvcc's 128-bit division needs that.
template <class U>
void add_carries(RowTable& table) {
  for (const auto type : {suffix<U>(), suffix<std::make_signed_t<U>>()}) {
    const Rows row{table, type};
    row("_add_carry", [](U a, U b, bool carry) { return U(a + b + U(carry)); });
    row("_sub_carry", [](U a, U b, bool carry) { return U(a - b - U(!carry)); });
    row("_carry_of_add",
        [](U a, U b, bool carry) { return carry ? U(a + b + 1) <= a : U(a + b) < a; });
    row("_carry_of_sub", [](U a, U b, bool carry) { return carry ? a >= b : a > b; });
  }
}

template <class A, class B>
u32 dot_of_bytes(u32 a, u32 b, u32 sum) {
  for (unsigned shift = 0; shift < 32; shift += 8) sum += A(a >> shift) * B(b >> shift);
  return sum;
}

template <class A, class B>
u32 dot_of_halves(u32 a, u32 b, u32 sum) {
  using Half = std::conditional_t<std::is_signed_v<A>, s16, u16>;
  return sum + Half(a) * B(b) + Half(a >> 16) * B(b >> 8);
}

template <class A, class B>
void add_dot_products(RowTable& table, std::string_view types) {
  const Rows row{table, types};
  row("dp4a", [](u32 a, u32 b, u32 c) { return dot_of_bytes<A, B>(a, b, c); });
  row("dp2a.lo", [](u32 a, u32 b, u32 c) { return dot_of_halves<A, B>(a, b, c); });
  row("dp2a.hi", [](u32 a, u32 b, u32 c) { return dot_of_halves<A, B>(a, b >> 16, c); });
}

s32 saturated(s64 value) { return static_cast<s32>(std::clamp<s64>(value, INT32_MIN, INT32_MAX)); }

template <class T>
s64 product_24(T a, T b) {
  return s64{T(wrapping(a) << 8) >> 8} * (T(wrapping(b) << 8) >> 8);
}

template <class T>
void add_products_24(RowTable& table) {
  const Rows row{table, suffix<T>()};
  row("mul24.lo", [](T a, T b) { return u32(product_24(a, b)); });
  row("mul24.hi", [](T a, T b) { return u32(product_24(a, b) >> 16); });
  row("mad24.lo", [](T a, T b, u32 c) { return u32(product_24(a, b)) + c; });
  row("mad24.hi", [](T a, T b, u32 c) { return u32(product_24(a, b) >> 16) + c; });
}

template <class T>
void add_rectified(RowTable& table) {
  const Rows row{table, suffix<T>()};
  row("min.relu", [](T a, T b) { return std::max(T{0}, std::min(a, b)); });
  row("max.relu", [](T a, T b) { return std::max(T{0}, std::max(a, b)); });
}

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
  row("mad.hi.sat.s32", [](s32 a, s32 b, s32 c) { return saturated(s64{high_product(a, b)} + c); });
  row("mad24.hi.sat.s32",
      [](s32 a, s32 b, s32 c) { return saturated((product_24(a, b) >> 16) + c); });
  add_products_24<u32>(table);
  add_products_24<s32>(table);
  add_rectified<s16>(table);
  add_rectified<s32>(table);
  add_dot_products<u8, u8>(table, ".u32.u32");
  add_dot_products<u8, s8>(table, ".u32.s32");
  add_dot_products<s8, u8>(table, ".s32.u32");
  add_dot_products<s8, s8>(table, ".s32.s32");
}

}  // namespace warpmark::vgpu
