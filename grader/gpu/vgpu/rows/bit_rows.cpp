#include <algorithm>
#include <functional>

#include "gpu/vgpu/rows/lanewise.hpp"

namespace warpmark::vgpu {
namespace {

template <class U>
U low_bits(u32 count) {
  return count >= kBits<U> ? U(-1) : U((U{1} << count) - 1);
}

// PTX clamps oversized shifts; C++ leaves them undefined.
template <class U>
U shift_left(U value, u32 count) {
  return count >= kBits<U> ? U{0} : U(value << count);
}

template <class T>
T shift_right(T value, u32 count) {
  if constexpr (std::is_signed_v<T>) return T(value >> std::min(count, kBits<T> - 1));
  return count >= kBits<T> ? T{0} : T(value >> count);
}

template <class T>
T extract_field(T value, u32 position, u32 length) {
  using U = std::make_unsigned_t<T>;
  if (length == 0) return 0;
  const U field = U(shift_right(value, position)) & low_bits<U>(length);
  const bool negative = std::is_signed_v<T> && (shift_right(value, position + length - 1) & 1) != 0;
  return T(negative ? field | ~low_bits<U>(length) : field);
}

/// Returns the highest bit that differs from the sign, or all ones if there is none.
template <class T>
u32 highest_bit(T value) {
  return u32(std::bit_width(std::make_unsigned_t<T>(std::cmp_less(value, 0) ? ~value : value))) - 1;
}

template <class U>
U reversed(U value) {
  U result = 0;
  for (unsigned bit = 0; bit < kBits<U>; ++bit) result = U(result << 1 | (value >> bit & 1));
  return result;
}

u64 joined(u32 low, u32 high) { return u64{high} << 32 | low; }

u32 permuted(u32 low, u32 high, u32 selectors) {
  u32 result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const u32 selector = selectors >> 4 * i;
    const auto byte = static_cast<s8>(joined(low, high) >> 8 * (selector & 7));
    result |= u32{static_cast<u8>((selector & 8) != 0 ? byte >> 7 : byte)} << 8 * i;
  }
  return result;
}

/// A mode of prmt is four sets of selectors, the first in the low bits.
template <u64 kSelectors>
void add_permutation(const Rows& row, std::string_view name) {
  row(name, [](u32 low, u32 high, u32 n) {
    return permuted(low, high, u32(kSelectors >> 16 * (n & 3)));
  });
}

/// A negative offset counts downwards from `base`. Returns all ones if there is no such bit.
u32 nth_set_bit(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  const s32 step = offset > 0 ? 1 : -1;
  for (u32 place = base; place < 32; place += step) {
    if ((mask >> place & 1) != 0 && (offset -= step) == 0) return place;
  }
  return ~0U;
}

u32 by_truth_table(u32 a, u32 b, u32 c, u32 truth) {
  u32 result = 0;
  for (u32 i = 0; i < 8; ++i) {
    result |= (0 - (truth >> i & 1)) & (a ^ ((i >> 2) - 1)) & (b ^ ((i >> 1 & 1) - 1)) &
              (c ^ ((i & 1) - 1));
  }
  return result;
}

template <class T>
void add_signed_or_not(RowTable& table) {
  const Rows row{table, suffix<T>()};
  row("shr", [](T a, u32 n) { return shift_right(a, n); });
  if constexpr (sizeof(T) >= 4) {
    row("bfe", [](T a, u32 position, u32 length) {
      return extract_field(a, position & 0xFF, length & 0xFF);
    });
    if constexpr (sizeof(T) == 4) {
      row("szext.clamp", [](T a, u32 n) { return extract_field(a, 0, std::min(n, 32U)); });
      row("szext.wrap", [](T a, u32 n) { return extract_field(a, 0, n & 31); });
    }
    row("bfind", [](T a) { return highest_bit(a); });
    row("bfind.shiftamt",
        [](T a) { return highest_bit(a) == ~0U ? ~0U : kBits<T> - 1 - highest_bit(a); });
  }
}

template <class U>
void add_width(RowTable& table) {
  using S = std::make_signed_t<U>;
  add_signed_or_not<U>(table);
  add_signed_or_not<S>(table);
  for (const auto type : {suffix<U>(true), suffix<U>(), suffix<S>()}) {
    Rows{table, type, Unit::Free}("mov", [](U a) { return a; });
    const Rows row{table, type};
    row("selp", [](U a, U b, bool first) { return U(b ^ ((a ^ b) & (U{0} - U(first)))); });
    row("setp.eq", [](U a, U b) { return a == b; });
    row("setp.ne", [](U a, U b) { return a != b; });
  }
  const Rows row{table, suffix<U>(true)};
  row("and", [](U a, U b) { return U(a & b); });
  row("or", [](U a, U b) { return U(a | b); });
  row("xor", [](U a, U b) { return U(a ^ b); });
  row("not", [](U a) { return U(~a); });
  row("cnot", [](U a) { return U(a == 0); });
  row("shl", [](U a, u32 n) { return shift_left(a, n); });
  row("shr", [](U a, u32 n) { return shift_right(a, n); });
  if constexpr (sizeof(U) >= 4) {
    row("popc", [](U a) { return u32(std::popcount(a)); });
    row("clz", [](U a) { return u32(std::countl_zero(a)); });
    row("brev", [](U a) { return reversed(a); });
    row("bfi", [](U field, U base, u32 position, u32 length) {
      const U place = shift_left(low_bits<U>(length & 0xFF), position & 0xFF);
      return U((base & ~place) | (shift_left(field, position & 0xFF) & place));
    });
  }
}

template <class F>
void combine_predicates(Warp& first, const Op& op, Mask active) {
  const Cursor<Mask> result(first, op.slots[0]);
  const Cursor<Mask> one(first, op.slots[1]);
  const Cursor<Mask> other(first, op.slots[2]);
  for (size_t i = 0, warps = first.gang_size; i < warps; ++i)
    *result.get(i) = (*result.get(i) & ~active) | (F{}(*one.get(i), *other.get(i)) & active);
}

void add_predicates(RowTable& table) {
  constexpr ptx::Type p = type_of<bool>();
  const auto first = [](Mask a, Mask) { return a; };
  const auto inverse = [](Mask a, Mask) { return ~a; };
  add_row(table, "and", ".pred", combine_predicates<std::bit_and<Mask>>, {p, p, p}, Unit::Free,
          true);
  add_row(table, "or", ".pred", combine_predicates<std::bit_or<Mask>>, {p, p, p}, Unit::Free, true);
  add_row(table, "xor", ".pred", combine_predicates<std::bit_xor<Mask>>, {p, p, p}, Unit::Free,
          true);
  add_row(table, "mov", ".pred", combine_predicates<decltype(first)>, {p, p}, Unit::Free, true);
  add_row(table, "not", ".pred", combine_predicates<decltype(inverse)>, {p, p}, Unit::Free, true);
}

}  // namespace

void add_bit_rows(RowTable& table) {
  add_width<u16>(table);
  add_width<u32>(table);
  add_width<u64>(table);
  add_predicates(table);
  const Rows row{table, ".b32"};
  row("shf.l.wrap",
      [](u32 low, u32 high, u32 n) { return u32(joined(low, high) << (n & 31) >> 32); });
  row("shf.r.wrap", [](u32 low, u32 high, u32 n) { return u32(joined(low, high) >> (n & 31)); });
  row("shf.l.clamp",
      [](u32 low, u32 high, u32 n) { return u32(joined(low, high) << std::min(n, 32U) >> 32); });
  row("shf.r.clamp",
      [](u32 low, u32 high, u32 n) { return u32(joined(low, high) >> std::min(n, 32U)); });
  row("prmt", [](u32 low, u32 high, u32 selectors) { return permuted(low, high, selectors); });
  add_permutation<0x6543'5432'4321'3210>(row, "prmt.f4e");
  add_permutation<0x0123'7012'6701'5670>(row, "prmt.b4e");
  add_permutation<0x3333'2222'1111'0000>(row, "prmt.rc8");
  add_permutation<0x3333'3222'3211'3210>(row, "prmt.ecl");
  add_permutation<0x3210'2210'1110'0000>(row, "prmt.ecr");
  add_permutation<0x3232'1010'3232'1010>(row, "prmt.rc16");
  row("fns", [](u32 mask, u32 base, s32 offset) { return nth_set_bit(mask, base, offset); });
  row("lop3", [](u32 a, u32 b, u32 c, u32 truth) { return by_truth_table(a, b, c, truth); });
  row("bmsk.clamp",
      [](u32 position, u32 length) { return shift_left(low_bits<u32>(length), position); });
  row("bmsk.wrap",
      [](u32 position, u32 length) { return low_bits<u32>(length & 31) << (position & 31); });

  const Rows step{table, "", Unit::Free};
  step("_join.b16", [](u8 low, u8 high) { return u16(high << 8 | low); });
  step("_join.b32", [](u16 low, u16 high) { return u32{high} << 16 | low; });
  step("_join.b64", [](u32 low, u32 high) { return joined(low, high); });
  step("_within", [](u64 address, u64 base, u64 bytes) { return address - base < bytes; });
}

}  // namespace warpmark::vgpu
