// Here an operation's immediate is its fallback handler, and `elements` its number of arguments.
#include "gpu/vgpu/rows/affine_rows.hpp"

#include <cstring>

#include "gpu/vgpu/rows/lanewise.hpp"

namespace warpmark::vgpu {
namespace {

using Handlers = std::map<std::string, Handler, std::less<>>;

/// Returns whether all arguments are the same in all lanes.
WARPMARK_VECTORIZED bool run_on_lanes(Warp& warp, const Op& op, Mask active) {
  bool uniform = true;
  for (size_t i = 1; i <= op.elements; ++i) {
    warp.spread(op.slots[i]);
    uniform &= warp.form(op.slots[i]).is_uniform();
  }
  std::bit_cast<Handler>(op.immediate)(warp, op, active);
  return uniform;
}

template <class Result>
void compute_on_lanes(Warp& warp, const Op& op, Mask active) {
  const Slot slot = op.slots[0];
  if (active != warp.alive) warp.spread(slot);
  const bool uniform = run_on_lanes(warp, op, active) && active == warp.alive;
  warp.form(slot) = {warp.lanes<Result>(slot)[0], 0, uniform, false, sizeof(Result) == 8};
}

template <class Result>
void keep(Warp& warp, const Op& op, const Affine& form) {
  Affine& kept = warp.form(op.slots[0]);
  kept.base = static_cast<Result>(form.base);
  kept.stride = static_cast<Result>(form.stride);
  kept.holds = kept.unspread = true;
  kept.wide = sizeof(Result) == 8;
}

template <class Result, class Rule, size_t... kArguments>
void compute(Warp& warp, const Op& op, Mask active) {
  if (active == warp.alive && (warp.form(op.slots[kArguments]).holds && ...)) {
    if (const Affine form = Rule{}(warp.form(op.slots[kArguments])...); form.holds)
      return keep<Result>(warp, op, form);
  }
  compute_on_lanes<Result>(warp, op, active);
}

template <class T>
void load_parameter(Warp& warp, const Op& op, Mask active) {
  T value;
  std::memcpy(&value, warp.grid().parameters.data() + op.immediate, sizeof value);
  if (active == warp.alive) return keep<T>(warp, op, {value});
  warp.spread(op.slots[0]);
  write_lanes<T>(warp, op.slots[0], active, [=](unsigned) { return value; });
  warp.form(op.slots[0]).holds = false;
}

/// Returns false if the lanes' values, read as T, wrap around between the first and the last.
template <class T>
bool find_last(const Affine& form, T& last) {
  using Signed = std::make_signed_t<T>;
  Signed distance = 0;
  return !__builtin_mul_overflow(static_cast<Signed>(form.stride), kLanes - 1, &distance) &&
         !__builtin_add_overflow(static_cast<T>(form.base), distance, &last);
}

template <class From>
Affine widened(const Affine& form) {
  From last = 0;
  return {static_cast<u64>(static_cast<From>(form.base)),
          static_cast<u64>(static_cast<s32>(form.stride)), find_last(form, last)};
}

Affine sum(const Affine& a, const Affine& b) {
  return {a.base + b.base, a.stride + b.stride, a.holds && b.holds};
}

Affine product(const Affine& a, const Affine& b) {
  return {a.base * b.base, a.base * b.stride + a.stride * b.base,
          a.holds && b.holds && (a.stride == 0 || b.stride == 0)};
}

/// Two straight lines cross once at most, so lanes that agree at both ends all agree.
template <class T, class Compare, bool kIsOrder>
void compare(Warp& warp, const Op& op, Mask active) {
  const Affine& a = warp.form(op.slots[1]);
  const Affine& b = warp.form(op.slots[2]);
  T a_last = 0;
  T b_last = 0;
  if (a.holds && b.holds && find_last(a, a_last) && find_last(b, b_last)) {
    const auto a_first = static_cast<T>(a.base);
    const auto b_first = static_cast<T>(b.base);
    const bool agree = kIsOrder ? Compare{}(a_first, b_first) == Compare{}(a_last, b_last)
                                : (a_first <=> b_first) == (a_last <=> b_last);
    if (agree)
      return warp.set_predicate(op.slots[0], Compare{}(a_first, b_first) ? kAllLanes : 0, active);
  }
  run_on_lanes(warp, op, active);
}

template <class T>
void add_type(Handlers& handlers) {
  using U = std::make_unsigned_t<T>;
  using A = const Affine&;
  using Same = decltype([](A a) { return a; });
  using Sum = decltype([](A a, A b) { return sum(a, b); });
  using Difference = decltype([](A a, A b) {
    return Affine{a.base - b.base, a.stride - b.stride, true};
  });
  using Product = decltype([](A a, A b) { return product(a, b); });
  using MultiplyAdd = decltype([](A a, A b, A c) { return sum(product(a, b), c); });
  using Shift = decltype([](A a, A by) {
    return product(a, {u64{1} << by.base % 64, 0, by.stride == 0 && by.base < kBits<T>});
  });
  const std::string type(suffix<T>());
  const std::string bits(suffix<T>(true));
  handlers["mov" + type] = handlers["mov" + bits] = compute<U, Same, 1>;
  handlers["add" + type] = compute<U, Sum, 1, 2>;
  handlers["sub" + type] = compute<U, Difference, 1, 2>;
  handlers["mul.lo" + type] = compute<U, Product, 1, 2>;
  handlers["mad.lo" + type] = compute<U, MultiplyAdd, 1, 2, 3>;
  handlers["shl" + bits] = compute<U, Shift, 1, 2>;
  handlers["setp.lt" + type] = compare<T, std::less<>, true>;
  handlers["setp.le" + type] = compare<T, std::less_equal<>, true>;
  handlers["setp.gt" + type] = compare<T, std::greater<>, true>;
  handlers["setp.ge" + type] = compare<T, std::greater_equal<>, true>;
  handlers["setp.eq" + type] = handlers["setp.eq" + bits] = compare<T, std::equal_to<>, false>;
  handlers["setp.ne" + type] = handlers["setp.ne" + bits] = compare<T, std::not_equal_to<>, false>;
  if constexpr (sizeof(T) == 4) {
    using Widen = decltype([](A a) { return widened<T>(a); });
    using WideProduct = decltype([](A a, A b) { return product(widened<T>(a), widened<T>(b)); });
    handlers["cvt.u64" + type] = handlers["cvt.s64" + type] = compute<u64, Widen, 1>;
    handlers["mul.wide" + type] = compute<u64, WideProduct, 1, 2>;
  } else {
    handlers["cvt.u32" + type] = handlers["cvt.s32" + type] = compute<u32, Same, 1>;
  }
}

void compare_on_lanes(Warp& warp, const Op& op, Mask active) { run_on_lanes(warp, op, active); }

}  // namespace

void make_affine(const std::string& key, const Row& row, Op& op) {
  static const Handlers handlers = [] {
    Handlers all;
    add_type<u32>(all);
    add_type<s32>(all);
    add_type<u64>(all);
    add_type<s64>(all);
    return all;
  }();
  if (key.starts_with("_parameter")) {
    op.run = key.ends_with("64") ? load_parameter<u64> : load_parameter<u32>;
    return;
  }
  op.immediate = std::bit_cast<int64_t>(op.run);
  op.elements = static_cast<uint8_t>(row.operands.size() - 1);
  if (const auto found = handlers.find(key); found != handlers.end()) {
    op.run = found->second;
  } else if (row.operands[0].kind == ptx::Type::Predicate) {
    op.run = compare_on_lanes;
  } else {
    op.run = row.operands[0].bytes == 8 ? compute_on_lanes<u64> : compute_on_lanes<u32>;
  }
}

WARPMARK_VECTORIZED void spread_register(Warp& warp, const Op& op, Mask /*active*/) {
  warp.spread(op.slots[0]);
}

}  // namespace warpmark::vgpu
