#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "forms.cuh"

// The intrinsics and library functions that have one right result.

__device__ uint64_t bits(__half x) { return __hisnan(x) ? 0xFFFF : __half_as_ushort(x); }
__device__ uint64_t bits(__nv_bfloat16 x) { return __hisnan(x) ? 0xFFFF : __bfloat16_as_ushort(x); }
__device__ uint64_t bits(__half2 x) { return bits(x.y) << 16 | bits(x.x); }
__device__ uint64_t bits(__nv_bfloat162 x) { return bits(x.y) << 16 | bits(x.x); }
__device__ uint64_t bits(float2 x) { return bits(x.y) << 32 | bits(x.x); }
__device__ uint64_t bits(__int128 x) { return uint64_t(x >> 64) * 31 + uint64_t(x); }

// clang-format off
#define OPERANDS(Type, value) \
  const Type a = value(threadIdx.x), b = value(blockIdx.x), c = value((threadIdx.x * 7 + blockIdx.x * 3) % kValues);
#define ROUNDINGS(f, ...) VALUE(f##_rn(__VA_ARGS__)) VALUE(f##_rz(__VA_ARGS__)) VALUE(f##_ru(__VA_ARGS__)) VALUE(f##_rd(__VA_ARGS__))
#define WIDTHS(f, ...) VALUE(f##2(__VA_ARGS__)) VALUE(f##4(__VA_ARGS__))
#define SIGNS(f) WIDTHS(f##s, a, b) WIDTHS(f##u, a, b)
#define THREE_WAY(f) \
  VALUE(f##_s32(a, b, c)) VALUE(f##_u32(a, b, c)) VALUE(f##_s16x2(a, b, c)) VALUE(f##_u16x2(a, b, c)) \
  VALUE(f##_s32_relu(a, b, c)) VALUE(f##_s16x2_relu(a, b, c))

__device__ void words(Sheet& sheet) {
  OPERANDS(unsigned, value_y)
  VALUE(__brev(a)) VALUE(__byte_perm(a, b, c)) VALUE(__clz(a)) VALUE(__ffs(a)) VALUE(__popc(a))
  VALUE(__fns(a, b % 32, int(c % 7) - 3)) VALUE(__funnelshift_l(a, b, c)) VALUE(__funnelshift_lc(a, b, c))
  VALUE(__funnelshift_r(a, b, c)) VALUE(__funnelshift_rc(a, b, c)) VALUE(__hadd(int(a), int(b))) VALUE(__rhadd(a, b))
  VALUE(__uhadd(a, b)) VALUE(__urhadd(a, b)) VALUE(__mul24(a, b)) VALUE(__umul24(a, b)) VALUE(__mulhi(a, b))
  VALUE(__umulhi(a, b)) VALUE(__sad(a, b, c)) VALUE(__usad(a, b, c)) VALUE(__dp4a(a, b, c))
  VALUE(__dp4a(int(a), int(b), int(c))) VALUE(__dp2a_lo(a, b, c)) VALUE(__dp2a_hi(int(a), int(b), int(c)))
  WIDTHS(__vabs, a) WIDTHS(__vabsss, a) WIDTHS(__vneg, a) WIDTHS(__vnegss, a) WIDTHS(__vadd, a, b) WIDTHS(__vsub, a, b)
  WIDTHS(__vaddss, a, b) WIDTHS(__vaddus, a, b) WIDTHS(__vsubss, a, b) WIDTHS(__vsubus, a, b) WIDTHS(__vhaddu, a, b)
  WIDTHS(__vcmpeq, a, b) WIDTHS(__vcmpne, a, b) WIDTHS(__vseteq, a, b) WIDTHS(__vsetne, a, b)
  SIGNS(__vabsdiff) SIGNS(__vavg) SIGNS(__vmax) SIGNS(__vmin) SIGNS(__vsad) SIGNS(__vcmpge) SIGNS(__vcmpgt)
  SIGNS(__vcmple) SIGNS(__vcmplt) SIGNS(__vsetge) SIGNS(__vsetgt) SIGNS(__vsetle) SIGNS(__vsetlt)
  THREE_WAY(__vimax3) THREE_WAY(__vimin3) THREE_WAY(__viaddmax) THREE_WAY(__viaddmin)
  VALUE(__vimax_s32_relu(a, b)) VALUE(__vimin_s16x2_relu(a, b))
  bool high, low;
  VALUE(__vibmax_s16x2(a, b, &high, &low)) VALUE(2 * high + low) VALUE(__vibmin_u32(a, b, &low)) VALUE(int(low))
  ROUNDINGS(__int2float, a) ROUNDINGS(__uint2float, a) VALUE(__int2double_rn(a)) VALUE(__uint2double_rn(a))
}

__device__ void long_words(Sheet& sheet) {
  OPERANDS(long long, value_l)
  VALUE(__brevll(a)) VALUE(__clzll(a)) VALUE(__ffsll(a)) VALUE(__popcll(a)) VALUE(__mul64hi(a, b)) VALUE(__umul64hi(a, b))
  ROUNDINGS(__ll2float, a) ROUNDINGS(__ull2float, a) ROUNDINGS(__ll2double, a) ROUNDINGS(__ull2double, a)
  const __int128 wide = __int128(a) * b + c;
  VALUE(wide) VALUE(wide >> (c & 127)) VALUE(wide / (c | 1)) VALUE(wide % (c | 1)) VALUE(double(wide))
}

#define EXACT_LIBRARY(f) \
  VALUE(ceil##f(a)) VALUE(floor##f(a)) VALUE(trunc##f(a)) VALUE(round##f(a)) VALUE(rint##f(a)) VALUE(nearbyint##f(a)) \
  VALUE(fabs##f(a)) VALUE(sqrt##f(a)) VALUE(logb##f(a)) VALUE(ilogb##f(a)) VALUE(lrint##f(a)) VALUE(llround##f(a)) \
  VALUE(fmin##f(a, b)) VALUE(fmax##f(a, b)) VALUE(fdim##f(a, b)) VALUE(fmod##f(a, b)) VALUE(remainder##f(a, b)) \
  VALUE(copysign##f(a, b)) VALUE(nextafter##f(a, b)) VALUE(fma##f(a, b, c)) VALUE(ldexp##f(a, blockIdx.x * 9 - 140)) \
  VALUE(scalbn##f(a, blockIdx.x)) VALUE(frexp##f(a, &exponent)) VALUE(exponent) VALUE(modf##f(a, &whole)) VALUE(whole) \
  VALUE(remquo##f(a, b, &exponent)) VALUE(isnan(a) + 2 * isinf(a) + 4 * isfinite(a) + 8 * signbit(a))

__device__ void singles(Sheet& sheet) {
  OPERANDS(float, value_f)
  int exponent;
  float whole;
  EXACT_LIBRARY(f) VALUE(__saturatef(a))
  ROUNDINGS(__fadd, a, b) ROUNDINGS(__fsub, a, b) ROUNDINGS(__fmul, a, b) ROUNDINGS(__fdiv, a, b) ROUNDINGS(__fmaf, a, b, c)
  ROUNDINGS(__fmaf_ieee, a, b, c) ROUNDINGS(__frcp, a) ROUNDINGS(__fsqrt, a) VALUE(__frsqrt_rn(a))
  ROUNDINGS(__float2int, a) ROUNDINGS(__float2uint, a) ROUNDINGS(__float2ll, a) ROUNDINGS(__float2ull, a)
  ROUNDINGS(__float2half, a) ROUNDINGS(__float2bfloat16, a) VALUE(__floats2half2_rn(a, b)) VALUE(__floats2bfloat162_rn(a, b))
  VALUE(__nv_fp8_e4m3(a).__x) VALUE(__nv_fp8_e5m2(a).__x) VALUE(float(__nv_fp8_e4m3(a))) VALUE(float(__nv_fp8_e5m2(a)))
}

__device__ void doubles(Sheet& sheet) {
  OPERANDS(double, value_d)
  int exponent;
  double whole;
  EXACT_LIBRARY()
  ROUNDINGS(__dadd, a, b) ROUNDINGS(__dsub, a, b) ROUNDINGS(__dmul, a, b) ROUNDINGS(__ddiv, a, b) ROUNDINGS(__fma, a, b, c)
  ROUNDINGS(__drcp, a) ROUNDINGS(__dsqrt, a) ROUNDINGS(__double2float, a) ROUNDINGS(__double2int, a)
  ROUNDINGS(__double2uint, a) ROUNDINGS(__double2ll, a) ROUNDINGS(__double2ull, a)
  VALUE(__hiloint2double(__double2loint(a), __double2hiint(b))) VALUE(__double2half(a)) VALUE(__double2bfloat16(a))
}

#define COMPARISONS(before, after) \
  VALUE(before##eq##after(a, b)) VALUE(before##ne##after(a, b)) VALUE(before##lt##after(a, b)) VALUE(before##le##after(a, b)) \
  VALUE(before##gt##after(a, b)) VALUE(before##ge##after(a, b))
#define HALF_ARITHMETIC(N) \
  VALUE(__hadd##N(a, b)) VALUE(__hsub##N(a, b)) VALUE(__hmul##N(a, b)) VALUE(__hfma##N(a, b, c)) VALUE(__hneg##N(a)) \
  VALUE(__habs##N(a)) VALUE(__hadd##N##_rn(a, b)) VALUE(__hsub##N##_rn(a, b)) VALUE(__hmul##N##_rn(a, b)) \
  VALUE(__hadd##N##_sat(a, b)) VALUE(__hsub##N##_sat(a, b)) VALUE(__hmul##N##_sat(a, b)) VALUE(__hfma##N##_sat(a, b, c)) \
  VALUE(__hfma##N##_relu(a, b, c)) VALUE(__hmin##N(a, b)) VALUE(__hmax##N(a, b)) VALUE(__hmin##N##_nan(a, b)) \
  VALUE(__hmax##N##_nan(a, b)) VALUE(__hisnan##N(a)) VALUE(h##N##ceil(a)) VALUE(h##N##floor(a)) VALUE(h##N##trunc(a)) \
  VALUE(h##N##rint(a)) COMPARISONS(__h, N) COMPARISONS(__h, u##N)
#define HALF_CONVERSIONS(T) \
  ROUNDINGS(__##T##2int, a) ROUNDINGS(__##T##2uint, a) ROUNDINGS(__##T##2short, a) ROUNDINGS(__##T##2ushort, a) \
  ROUNDINGS(__##T##2ll, a) ROUNDINGS(__##T##2ull, a) ROUNDINGS(__int2##T, n) ROUNDINGS(__uint2##T, n) \
  ROUNDINGS(__short2##T, n) ROUNDINGS(__ushort2##T, n) ROUNDINGS(__ll2##T, n) ROUNDINGS(__ull2##T, n) \
  VALUE(__##T##2float(a)) VALUE(__hisinf(a))
#define PAIRS \
  HALF_ARITHMETIC(2) COMPARISONS(__hb, 2) COMPARISONS(__h, 2_mask) VALUE(__hcmadd(a, b, c)) VALUE(__lowhigh2highlow(a)) \
  VALUE(__high2float(a)) VALUE(__low2float(a)) VALUE(__shfl_xor_sync(~0U, a, 3))

__device__ __half half_at(int i) { return __ushort_as_half(value_x(i)); }
__device__ __half2 halves_at(int i) { return {half_at(i), half_at(31 - i)}; }
__device__ __nv_bfloat16 brain_at(int i) { return __ushort_as_bfloat16(value_x(i)); }
__device__ __nv_bfloat162 brains_at(int i) { return {brain_at(i), brain_at(31 - i)}; }

__global__ void forms(Sheet sheet) {
  words(sheet);
  long_words(sheet);
  singles(sheet);
  doubles(sheet);
  const long long n = value_l(threadIdx.x);
  { OPERANDS(__half, half_at) HALF_ARITHMETIC() HALF_CONVERSIONS(half) }
  { OPERANDS(__half2, halves_at) PAIRS VALUE(__half22float2(a)) VALUE(__lows2half2(a, b)) VALUE(__highs2half2(a, b)) }
  { OPERANDS(__nv_bfloat16, brain_at) HALF_ARITHMETIC() HALF_CONVERSIONS(bfloat16) }
  { OPERANDS(__nv_bfloat162, brains_at) PAIRS VALUE(__bfloat1622float2(a)) VALUE(__lows2bfloat162(a, b)) }
}
// clang-format on
