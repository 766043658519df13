#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

// The functions that CUDA documents with an error bound. Each prints "name ~ share floor values":
// two right results differ by at most that share of the larger of the value and the floor.
// An argument gives the number of cases; those beyond the table are spread over many magnitudes.

constexpr int kTableCases = 16;
constexpr int kMostFunctions = 256;

__device__ const double kArguments[kTableCases] = {
    0, -0.0, 1e-40, 1e-5, 0.3, -0.7, 0.99, 1, 1.5, -2.6, 7.25, 31.4, -88, 123456.7, INFINITY, NAN};

__device__ double argument(int i) {
  if (i < kTableCases) return kArguments[i];
  return ldexp((i * 2654435761U >> 8) / double(1 << 23) - 1, i % 23 - 11);
}

struct Line {
  char name[40];
  double share;
  double floor;
  int digits;
};

struct Sheet {
  Line* lines;
  double* values;
  int count;
};

__device__ __noinline__ void record(Sheet& sheet, const char* name, double share, double floor,
                                    int digits, double value) {
  sheet.values[sheet.count * blockDim.x + threadIdx.x] = value;
  if (threadIdx.x == 0) {
    Line& line = sheet.lines[sheet.count];
    for (int i = 0; (line.name[i] = name[i]) != 0; ++i) {
    }
    line.share = share;
    line.floor = floor;
    line.digits = digits;
  }
  ++sheet.count;
}

// clang-format off
// Both sides may be off by the documented `ulps`; beneath `floor`, the bound is an absolute one.
#define SINGLE_ABOVE(floor, ulps, call) record(sheet, #call, 2 * ulps * 0x1p-23, floor, 9, call);
#define DOUBLE_ABOVE(floor, ulps, call) record(sheet, #call, 2 * ulps * 0x1p-52, floor, 17, call);
#define SINGLE(ulps, call) SINGLE_ABOVE(0x1p-126, ulps, call)
#define DOUBLE(ulps, call) DOUBLE_ABOVE(0x1p-1022, ulps, call)
#define HALF(call) record(sheet, "half " #call, 0x1p-10, 0x1p-14, 9, float(call));
#define BRAIN(call) record(sheet, "bfloat16 " #call, 0x1p-7, 0x1p-126, 9, float(call));
#define HALF_LIBRARY(F) \
  F(hsin(x)) F(hcos(x)) F(hexp(x)) F(hexp2(x)) F(hexp10(x)) F(hlog(x)) F(hlog2(x)) F(hlog10(x)) F(hrcp(x)) F(hsqrt(x)) \
  F(hrsqrt(x)) F(__hdiv(x, y)) F(h2sin(pair).y) F(h2exp(pair).y) F(h2log(pair).y) F(h2rsqrt(pair).y) F(__h2div(pair, pair).y)

__device__ void singles(Sheet& sheet, float x, float y) {
  SINGLE(2, sinf(x)) SINGLE(2, cosf(x)) SINGLE(4, tanf(x)) SINGLE(1, sinpif(x)) SINGLE(1, cospif(x)) SINGLE(2, asinf(x))
  SINGLE(2, acosf(x)) SINGLE(2, atanf(x)) SINGLE(3, atan2f(x, y)) SINGLE(3, sinhf(x)) SINGLE(2, coshf(x)) SINGLE(2, tanhf(x))
  SINGLE(3, asinhf(x)) SINGLE(4, acoshf(x)) SINGLE(3, atanhf(x)) SINGLE(2, expf(x)) SINGLE(2, exp2f(x)) SINGLE(2, exp10f(x))
  SINGLE(1, expm1f(x)) SINGLE(1, logf(x)) SINGLE(1, log2f(x)) SINGLE(2, log10f(x)) SINGLE(1, log1pf(x)) SINGLE(4, powf(x, y))
  SINGLE(2, rsqrtf(x)) SINGLE(1, cbrtf(x)) SINGLE(1, rcbrtf(x)) SINGLE(3, hypotf(x, y)) SINGLE(2, rhypotf(x, y))
  SINGLE(3, norm3df(x, y, 2)) SINGLE(2, rnorm3df(x, y, 2)) SINGLE(3, norm4df(x, y, 2, x)) SINGLE(2, rnorm4df(x, y, 2, x))
  SINGLE(2, erff(x)) SINGLE(4, erfcf(x)) SINGLE(2, erfinvf(x)) SINGLE(4, erfcinvf(x)) SINGLE(4, erfcxf(x))
  SINGLE(5, normcdff(x)) SINGLE(5, normcdfinvf(x)) SINGLE(5, tgammaf(x)) SINGLE_ABOVE(1, 6, lgammaf(x))
  SINGLE_ABOVE(2, 9, j0f(x)) SINGLE_ABOVE(2, 9, j1f(x)) SINGLE_ABOVE(2, 9, jnf(3, x)) SINGLE_ABOVE(2, 9, y0f(x))
  SINGLE_ABOVE(2, 9, y1f(x)) SINGLE_ABOVE(2, 9, ynf(3, x)) SINGLE(6, cyl_bessel_i0f(x)) SINGLE(6, cyl_bessel_i1f(x))
  float sine, cosine;
  sincosf(x * 1e20F, &sine, &cosine);
  SINGLE(2, sine) SINGLE(2, cosine)
  // The bounds of the fast functions hold for small arguments only.
  const float small = fmodf(x, 3);
  SINGLE_ABOVE(1, 4, __sinf(small)) SINGLE_ABOVE(1, 4, __cosf(small)) SINGLE_ABOVE(1, 16, __tanf(small / 3))
  SINGLE(6, __expf(small)) SINGLE(11, __exp10f(small)) SINGLE_ABOVE(1, 3, __logf(x)) SINGLE_ABOVE(1, 2, __log2f(x))
  SINGLE_ABOVE(1, 3, __log10f(x)) SINGLE(16, __powf(1 + small, 1.5F)) SINGLE(2, __fdividef(x, y)) SINGLE(2, __fdividef(x, 2e38F + y))
}

__device__ void doubles(Sheet& sheet, double x, double y) {
  DOUBLE(2, sin(x)) DOUBLE(2, cos(x)) DOUBLE(2, tan(x)) DOUBLE(2, sinpi(x)) DOUBLE(2, cospi(x)) DOUBLE(2, asin(x))
  DOUBLE(2, acos(x)) DOUBLE(2, atan(x)) DOUBLE(2, atan2(x, y)) DOUBLE(2, sinh(x)) DOUBLE(1, cosh(x)) DOUBLE(1, tanh(x))
  DOUBLE(3, asinh(x)) DOUBLE(3, acosh(x)) DOUBLE(2, atanh(x)) DOUBLE(1, exp(x)) DOUBLE(1, exp2(x)) DOUBLE(1, exp10(x))
  DOUBLE(1, expm1(x)) DOUBLE(1, log(x)) DOUBLE(1, log2(x)) DOUBLE(1, log10(x)) DOUBLE(1, log1p(x)) DOUBLE(2, pow(x, y))
  DOUBLE(1, rsqrt(x)) DOUBLE(1, cbrt(x)) DOUBLE(1, rcbrt(x)) DOUBLE(2, hypot(x, y)) DOUBLE(1, rhypot(x, y))
  DOUBLE(2, norm3d(x, y, 2)) DOUBLE(1, rnorm3d(x, y, 2)) DOUBLE(2, norm4d(x, y, 2, x)) DOUBLE(1, rnorm4d(x, y, 2, x))
  DOUBLE(2, erf(x)) DOUBLE(5, erfc(x)) DOUBLE(5, erfinv(x)) DOUBLE(6, erfcinv(x)) DOUBLE(4, erfcx(x))
  DOUBLE(5, normcdf(x)) DOUBLE(8, normcdfinv(x)) DOUBLE(10, tgamma(x)) DOUBLE_ABOVE(1, 4, lgamma(x))
  DOUBLE_ABOVE(1, 7, j0(x)) DOUBLE_ABOVE(1, 7, j1(x)) DOUBLE_ABOVE(1, 7, jn(3, x)) DOUBLE_ABOVE(1, 7, y0(x))
  DOUBLE_ABOVE(1, 7, y1(x)) DOUBLE_ABOVE(1, 7, yn(3, x)) DOUBLE(6, cyl_bessel_i0(x)) DOUBLE(6, cyl_bessel_i1(x))
  double sine, cosine;
  sincos(x * 1e200, &sine, &cosine);
  DOUBLE(2, sine) DOUBLE(2, cosine)
}

__device__ void halves(Sheet& sheet, __half x, __half y) {
  const __half2 pair{y, x};
  HALF_LIBRARY(HALF)
}

__device__ void brain_floats(Sheet& sheet, __nv_bfloat16 x, __nv_bfloat16 y) {
  const __nv_bfloat162 pair{y, x};
  HALF_LIBRARY(BRAIN)
}
// clang-format on

__global__ void functions(Sheet sheet) {
  const double x = argument(threadIdx.x);
  const double y = argument((threadIdx.x * 5 + 4) % blockDim.x);
  singles(sheet, x, y);
  doubles(sheet, x, y);
  halves(sheet, float(x), float(y));
  brain_floats(sheet, float(x), float(y));
}

int main(int argc, char** argv) {
  const int cases = argc > 1 ? std::atoi(argv[1]) : kTableCases;
  Sheet sheet{};
  cudaMallocManaged(&sheet.lines, kMostFunctions * sizeof(Line));
  cudaMallocManaged(&sheet.values, kMostFunctions * cases * sizeof(double));
  cudaMemset(sheet.lines, 0, kMostFunctions * sizeof(Line));
  functions<<<1, cases>>>(sheet);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; sheet.lines[i].digits > 0; ++i) {
    const Line& line = sheet.lines[i];
    std::printf("%s ~ %.3g %.3g", line.name, line.share, line.floor);
    for (int k = 0; k < cases; ++k) std::printf(" %.*g", line.digits, sheet.values[i * cases + k]);
    std::printf("\n");
  }
  cudaFree(sheet.lines);
  cudaFree(sheet.values);
}
