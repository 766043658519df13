#include <cfenv>
#include <cmath>
#include <limits>

#include "gpu/vgpu/rows/comparisons.hpp"
#include "gpu/vgpu/rows/lanewise.hpp"

namespace warpmark::vgpu {
namespace {

/// A GPU's single-precision units have one NaN, and it is positive; x86's is negative.
template <class T>
T canonical(T value) {
  if constexpr (sizeof(T) == 4) {
    return std::bit_cast<float>(std::isnan(value) ? 0x7FFFFFFF : std::bit_cast<u32>(value));
  }
  return value;
}

template <class T>
void add_precision(RowTable& table) {
  const Rows row{table, suffix<T>(), sizeof(T) == 4 ? Unit::Single : Unit::Double};
  row("add", [](T a, T b) { return canonical(a + b); });
  row("sub", [](T a, T b) { return canonical(a - b); });
  row("mul", [](T a, T b) { return canonical(a * b); });
  for (const auto* name : {"fma", "mad"})
    row(name, [](T a, T b, T c) { return canonical(std::fma(a, b, c)); });
  row("copysign", [](T sign, T size) { return std::copysign(size, sign); });
  row("testp.finite", [](T a) { return std::isfinite(a); });
  row("testp.infinite", [](T a) { return std::isinf(a); });
  row("testp.number", [](T a) { return !std::isnan(a); });
  row("testp.notanumber", [](T a) { return std::isnan(a); });
  row("testp.normal", [](T a) { return std::isnormal(a) || a == 0; });
  row("testp.subnormal", [](T a) { return std::fpclassify(a) == FP_SUBNORMAL; });
  for_each_comparison<T>(
      [&](const char* mode, auto test) { row(std::string("setp.") + mode, test); });
  row("_rni", [](T a) { return std::nearbyint(a); });
  row("_rzi", [](T a) { return std::trunc(a); });
  row("_rmi", [](T a) { return std::floor(a); });
  row("_rpi", [](T a) { return std::ceil(a); });

  const Rows step{table, suffix<T>(), Unit::Free};
  step("abs", [](T a) { return std::abs(a); });
  step("neg", [](T a) { return -a; });
  step("mov", [](T a) { return a; });
  step("_flush", [](T a) { return flushed(a); });
  step("_flush_tiny", [](T a, T twice) {
    return std::abs(twice) < 2 * std::numeric_limits<T>::min() ? std::copysign(T{0}, a) : a;
  });
  step("_saturate", [](T a) { return saturate(a); });

  // The hardware's approximations are undocumented; the exact value is within their error bounds.
  const Rows slow_row{table, suffix<T>(), Unit::Special};
  for (const auto* name : {"div", "div.full"})
    slow_row(name, [](T a, T b) { return canonical(a / b); });
  for (const auto* name : {"rcp", "rcp.approx"})
    slow_row(name, [](T a) { return canonical(1 / a); });
  for (const auto* name : {"sqrt", "sqrt.approx"})
    slow_row(name, [](T a) { return canonical(std::sqrt(a)); });
  slow_row("rsqrt.approx", [](T a) { return canonical(T(1 / std::sqrt(double{a}))); });

  Row select = table.at(std::string("selp").append(suffix<T>(true)));
  select.operands = {type_of<T>(), type_of<T>(), type_of<T>(), type_of<bool>()};
  table[std::string("selp").append(suffix<T>())] = select;
}

template <int kMode>
void set_rounding(Warp& /*warp*/, const Op& /*op*/, Mask /*active*/) {
  std::fesetround(kMode);
}

}  // namespace

void add_float_rows(RowTable& table) {
  add_precision<float>(table);
  add_precision<double>(table);
  for_each_extreme<float>([&]<class Choose>(const std::string& name, Choose) {
    Rows{table, ".f32", Unit::Single}(name,
                                      [](float a, float b) { return canonical(Choose{}(a, b)); });
  });
  const Rows double_row{table, ".f64", Unit::Double};
  double_row("min", [](double a, double b) { return smaller(a, b); });
  double_row("max", [](double a, double b) { return larger(a, b); });

  const Rows row{table, ".approx.f32", Unit::Special};
  // div.approx multiplies by the reciprocal, which PTX defines as 0 for so large a divisor.
  row("div", [](float a, float b) {
    return canonical(std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b);
  });
  row("sin", [](float a) { return canonical(std::sin(a)); });
  row("cos", [](float a) { return canonical(std::cos(a)); });
  row("lg2", [](float a) { return canonical(std::log2(a)); });
  row("ex2", [](float a) { return canonical(std::exp2(a)); });
  row("tanh", [](float a) { return canonical(std::tanh(a)); });
  add_row(table, "_round", ".rn", set_rounding<FE_TONEAREST>, {}, Unit::Free);
  add_row(table, "_round", ".rz", set_rounding<FE_TOWARDZERO>, {}, Unit::Free);
  add_row(table, "_round", ".rm", set_rounding<FE_DOWNWARD>, {}, Unit::Free);
  add_row(table, "_round", ".rp", set_rounding<FE_UPWARD>, {}, Unit::Free);
}

}  // namespace warpmark::vgpu
