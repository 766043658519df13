#include "forms.cuh"

// clang-format off
#define ROUNDED(M, K) \
  BINARY("add." M, K, K, K) BINARY("sub." M, K, K, K) BINARY("mul." M, K, K, K) \
  TERNARY("fma." M, K, K, K, K) BINARY("div." M, K, K, K) UNARY("sqrt." M, K, K) UNARY("rcp." M, K, K)
#define EVERY_ROUNDING(T, K) ROUNDED("rn." T, K) ROUNDED("rz." T, K) ROUNDED("rm." T, K) ROUNDED("rp." T, K)
#define EXACT(T, K) \
  UNARY("abs." T, K, K) UNARY("neg." T, K, K) BINARY("min." T, K, K, K) BINARY("max." T, K, K, K) \
  COMPARE("setp.eq." T, K) COMPARE("setp.ne." T, K) COMPARE("setp.lt." T, K) COMPARE("setp.le." T, K) \
  COMPARE("setp.gt." T, K) COMPARE("setp.ge." T, K) COMPARE("setp.equ." T, K) COMPARE("setp.neu." T, K) \
  COMPARE("setp.ltu." T, K) COMPARE("setp.leu." T, K) COMPARE("setp.gtu." T, K) COMPARE("setp.geu." T, K) \
  COMPARE("setp.num." T, K) COMPARE("setp.nan." T, K)
#define TEST(op, K) FORM(op, "{.reg .pred p; " op " p, %1; selp.u32 %0, 1, 0, p;}", r, FIRST(K))
#define TESTS(T, K) \
  TEST("testp.finite." T, K) TEST("testp.infinite." T, K) TEST("testp.number." T, K) \
  TEST("testp.notanumber." T, K) TEST("testp.normal." T, K) TEST("testp.subnormal." T, K) \
  BINARY("copysign." T, K, K, K)
#define HALF(T, K) TERNARY("fma.rn." T, K, K, K, K) BINARY("min." T, K, K, K) BINARY("max." T, K, K, K)
#define HALF_ARITHMETIC(T, K) \
  BINARY("add." T, K, K, K) BINARY("sub." T, K, K, K) BINARY("mul.rn." T, K, K, K) \
  BINARY("add.sat." T, K, K, K) BINARY("mul.ftz." T, K, K, K) UNARY("neg." T, K, K) UNARY("abs." T, K, K)
#define EXTREMES(T, K) \
  BINARY("min.NaN." T, K, K, K) BINARY("max.NaN." T, K, K, K) BINARY("min.xorsign.abs." T, K, K, K) \
  BINARY("max.NaN.xorsign.abs." T, K, K, K)
#define BRAIN_ARITHMETIC(T, K) \
  BINARY("add.rn." T, K, K, K) BINARY("sub.rn." T, K, K, K) BINARY("mul.rn." T, K, K, K) UNARY("neg." T, K, K) \
  UNARY("abs." T, K, K) TERNARY("fma.rn.relu." T, K, K, K, K) \
  BINARY("set.ge.s32." T, r, K, K)
// The result is read as a half. Widened as an integer, optimised code gives 1 or 0x3C003C00 for 1.0.
#define SET_HALF(mode, D, T, K) \
  FORM("set." mode "." D "." T, "{.reg .b16 t; set." mode "." D "." T " t, %1, %2; cvt.f32." D " %0, t;}", f, FIRST(K), SECOND(K))

__global__ void forms(Sheet sheet) {
  EVERY_ROUNDING("f32", f) EVERY_ROUNDING("f64", d) ROUNDED("rn.ftz.f32", f)
  EXACT("f32", f) EXACT("f64", d) EXACT("ftz.f32", f) TESTS("f32", f) TESTS("f64", d)
  BINARY("add.sat.f32", f, f, f) TERNARY("fma.rn.ftz.sat.f32", f, f, f, f) TERNARY("mad.rn.f64", d, d, d, d)
  BINARY("min.NaN.f32", f, f, f) BINARY("max.NaN.f32", f, f, f)
  HALF("f16", x) HALF("f16x2", y) HALF("bf16", x) HALF("bf16x2", y)
  HALF_ARITHMETIC("f16", x) HALF_ARITHMETIC("f16x2", y) TERNARY("fma.rn.relu.f16", x, x, x, x)
  COMPARE("setp.lt.f16", x) COMPARE("setp.geu.f16", x) COMPARE("setp.eq.f16", x)
  BINARY("set.gt.u32.f16", r, x, x) BINARY("set.le.f16x2.f16x2", y, y, y) BINARY("set.neu.u32.f16x2", r, y, y)
  EXTREMES("f16", x) EXTREMES("ftz.f16x2", y) EXTREMES("bf16", x) EXTREMES("bf16x2", y)
  BINARY("min.xorsign.abs.f32", f, f, f) BINARY("max.ftz.NaN.xorsign.abs.f32", f, f, f)
  BRAIN_ARITHMETIC("bf16", x) BRAIN_ARITHMETIC("bf16x2", y) COMPARE("setp.gtu.bf16", x)
  SET_HALF("gt", "f16", "f16", x) SET_HALF("eq", "f16", "f16", x) SET_HALF("nan", "f16", "f16", x)
  SET_HALF("gt", "f16", "f32", f) SET_HALF("lt", "f16", "s32", r) SET_HALF("lt", "bf16", "f64", d)
  SET_HALF("ltu", "bf16", "bf16", x) BINARY("set.ltu.bf16x2.bf16x2", y, y, y) BINARY("set.le.u16.f16", h, x, x)
  BINARY("set.lt.ftz.f32.f32", f, f, f)
  FORM("set.gt.f16.f16 into fma", "{.reg .b16 p; set.gt.f16.f16 p, %1, %2; fma.rn.f16 %0, p, %1, %2;}", x, FIRST(x), SECOND(x))
  FORM("setp.lt.f16x2", "{.reg .pred p, q; setp.lt.f16x2 p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;}", r, FIRST(y), SECOND(y))
  TERNARY("fma.rn.ftz.sat.f16x2", y, y, y, y) TERNARY("fma.rn.ftz.f16", x, x, x, x)
  BINARY("mul.rz.ftz.f32", f, f, f) TERNARY("fma.rm.ftz.f32", f, f, f, f) BINARY("div.rp.ftz.f32", f, f, f)
  BINARY("div.rm.ftz.f32", f, f, f) FORM("div.rn.ftz.f32 at the edge", "div.rn.ftz.f32 %0, %1, %2;", f, "f"(__uint_as_float(0xFFFFF0 + threadIdx.x)), "f"(__uint_as_float(0x3FFFFFF0 + blockIdx.x)))
}
// clang-format on
