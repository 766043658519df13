#include "gpu/vgpu/rows/comparisons.hpp"
#include "gpu/vgpu/rows/half.hpp"
#include "gpu/vgpu/rows/lanewise.hpp"

// These rows take single halves; the decoder splits the instructions on pairs.
namespace warpmark::vgpu {
namespace {

template <int kFormat>
double wide(u16 bits) {
  return widen_half(bits, kFormat);
}

template <int F>
void add_format(RowTable& table, std::string_view type) {
  const Rows row{table, type, Unit::Single};
  row("add",
      [](u16 a, u16 b) { return narrow_to_half(fused_for_half(wide<F>(a), 1, wide<F>(b)), F); });
  row("sub",
      [](u16 a, u16 b) { return narrow_to_half(fused_for_half(wide<F>(a), 1, -wide<F>(b)), F); });
  row("mul", [](u16 a, u16 b) { return narrow_to_half(wide<F>(a) * wide<F>(b), F); });
  row("fma", [](u16 a, u16 b, u16 c) {
    return narrow_to_half(fused_for_half(wide<F>(a), wide<F>(b), wide<F>(c)), F);
  });
  for_each_extreme<double>([&]<class Choose>(const std::string& name, Choose) {
    row(name, [](u16 a, u16 b) { return narrow_to_half(Choose{}(wide<F>(a), wide<F>(b)), F); });
  });
  row("neg", [](u16 a) { return narrow_to_half(-wide<F>(a), F); });
  row("abs", [](u16 a) { return narrow_to_half(std::abs(wide<F>(a)), F); });
  row("ex2.approx", [](u16 a) { return narrow_to_half(std::exp2(wide<F>(a)), F); });
  row("tanh.approx", [](u16 a) { return narrow_to_half(std::tanh(wide<F>(a)), F); });

  const Rows step{table, type, Unit::Free};
  step("_widen", [](u16 a) { return static_cast<float>(wide<F>(a)); });
  step("_narrow", [](double a) { return narrow_to_half(a, F); });
  step("_flush", [](u16 a) { return u16((a & 0x7FFF) >> F == 0 ? a & 0x8000 : a); });
  step("_flush_tiny",
       [](u16 a, u16 twice) { return u16((twice & 0x7FFF) >> F < 2 ? a & 0x8000 : a); });
  step("_saturate", [](u16 a) { return narrow_to_half(saturate(wide<F>(a)), F); });
  step("_relu", [](u16 a) { return u16((a & 0x8000) != 0 ? 0 : a); });
  step("_finite", [](u16 a) { return u16(std::isinf(wide<F>(a)) ? a - 1 : a); });
}

template <int F>
void add_quarter_format(RowTable& table, std::string_view type) {
  const Rows step{table, type, Unit::Free};
  step("_widen", [](u8 a) { return static_cast<float>(widen_quarter(a, F)); });
  step("_narrow", [](double a) { return narrow_to_quarter(a, F); });
  step("_relu", [](u8 a) { return u8((a & 0x80) != 0 ? 0 : a); });
}

}  // namespace

void add_half_rows(RowTable& table) {
  add_format<kHalf>(table, ".f16");
  add_format<kBrainFloat>(table, ".bf16");
  add_quarter_format<kE4M3>(table, ".e4m3");
  add_quarter_format<kE5M2>(table, ".e5m2");
}

}  // namespace warpmark::vgpu
