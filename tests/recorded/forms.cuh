// Runs single instructions or intrinsics on edge cases and prints a digest of the results for each.
// With any argument it prints every result, to find the case that differs.
#pragma once
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int kValues = 32;
constexpr int kCases = kValues * kValues;
constexpr int kMostForms = 800;
constexpr int kNameBytes = 80;

__device__ const uint64_t kIntegers[kValues] = {0,
                                                1,
                                                2,
                                                3,
                                                7,
                                                8,
                                                15,
                                                16,
                                                31,
                                                32,
                                                33,
                                                63,
                                                64,
                                                0x7F,
                                                0x80,
                                                0xFF,
                                                0x100,
                                                0x7FFF,
                                                0x8000,
                                                0xFFFF,
                                                0x1000001,
                                                0x7FFFFFFF,
                                                0x80000000,
                                                0xFFFFFFFF,
                                                0x20000000000001,
                                                0x7FFFFFFFFFFFFFFF,
                                                0x8000000000000000,
                                                0xFFFFFFFFFFFFFFFF,
                                                0xFFFFFFFFFFFFFFF9,
                                                0x123456789ABCDEF1,
                                                0xFEDCBA9876543210,
                                                0x8000008000C0DE55};
__device__ const uint32_t kFloats[kValues] = {
    0x00000000, 0x80000000, 0x00000001, 0x807FFFFF, 0x00800000, 0x3F800000, 0xBF800000, 0x3F000000,
    0x3FC00000, 0x40200000, 0xC0200000, 0x3F800001, 0x3F7FFFFF, 0x3EAAAAAB, 0x40490FDB, 0xC2F6E979,
    0x33800000, 0x4B7FFFFF, 0x4F000000, 0xCF000001, 0x4F800000, 0x5F000000, 0x5F800000, 0x7F7FFFFF,
    0xFF7FFFFF, 0x7F800000, 0xFF800000, 0x7FC00000, 0x477FF000, 0x38000001, 0x1E3CE508, 0x437F8000};
__device__ const double kDoubles[kValues] = {0.0,
                                             -0.0,
                                             5e-324,
                                             -2.2e-308,
                                             2.2250738585072014e-308,
                                             1.0,
                                             -1.0,
                                             0.5,
                                             1.5,
                                             2.5,
                                             -2.5,
                                             1.0000000000000002,
                                             0.9999999999999999,
                                             1.0 / 3,
                                             3.141592653589793,
                                             -123.456,
                                             1.1102230246251565e-16,
                                             2147483647.5,
                                             -2147483648.5,
                                             4294967295.5,
                                             9007199254740991.0,
                                             9223372036854775808.0,
                                             18446744073709551616.0,
                                             1.7976931348623157e308,
                                             -1e300,
                                             __builtin_inf(),
                                             -__builtin_inf(),
                                             __builtin_nan(""),
                                             1e-40,
                                             3.4028235677973366e38,
                                             1e-160,
                                             65519.99};
__device__ const uint16_t kHalves[kValues] = {
    0x0000, 0x8000, 0x0001, 0x83FF, 0x0400, 0x3C00, 0xBC00, 0x3800, 0x3E00, 0x4100, 0xC100,
    0x3C01, 0x3BFF, 0x3555, 0x4248, 0xD7B7, 0x1000, 0x67FF, 0x7BFF, 0xFBFF, 0x7C00, 0xFC00,
    0x7E00, 0x3F80, 0xBF81, 0x7F7F, 0x7F80, 0xFF80, 0x0080, 0x007F, 0x4049, 0x5BF8};

// Operand kinds, named by their letter in inline assembly; "s" is a small integer, "x" a half and
// "y" a pair of halves.
__device__ inline uint16_t value_h(int i) { return uint16_t(kIntegers[i]); }
__device__ inline uint32_t value_r(int i) { return uint32_t(kIntegers[i]); }
__device__ inline uint32_t value_s(int i) { return uint32_t(kIntegers[i] & 0xFF); }
__device__ inline uint64_t value_l(int i) { return kIntegers[i]; }
__device__ inline float value_f(int i) { return __uint_as_float(kFloats[i]); }
__device__ inline double value_d(int i) { return kDoubles[i]; }
__device__ inline uint16_t value_x(int i) { return kHalves[i]; }
__device__ inline uint32_t value_y(int i) { return uint32_t(kHalves[i]) << 16 | kHalves[31 - i]; }
#define LETTER_h "h"
#define LETTER_r "r"
#define LETTER_s "r"
#define LETTER_l "l"
#define LETTER_f "f"
#define LETTER_d "d"
#define LETTER_x "h"
#define LETTER_y "r"

// PTX leaves the bits of a NaN open.
__device__ inline uint64_t bits(float x) { return x != x ? ~0U : __float_as_uint(x); }
__device__ inline uint64_t bits(double x) { return x != x ? ~0LL : __double_as_longlong(x); }
template <class T>
__device__ uint64_t bits(T x) {
  return x;
}

struct Sheet {
  uint64_t* results;
  char* names;
  int forms;
};

__device__ __noinline__ void record(Sheet& sheet, const char* name, uint64_t result) {
  const int index = blockIdx.x * kValues + threadIdx.x;
  sheet.results[sheet.forms * kCases + index] = result;
  for (int i = 0; index == 0 && name[i]; ++i) sheet.names[sheet.forms * kNameBytes + i] = name[i];
  ++sheet.forms;
}

#define FIRST(kind) LETTER_##kind(value_##kind(threadIdx.x))
#define SECOND(kind) LETTER_##kind(value_##kind(blockIdx.x))
#define THIRD(kind) LETTER_##kind(value_##kind((threadIdx.x * 7 + blockIdx.x * 3) % kValues))
#define FOURTH(kind) LETTER_##kind(value_##kind((threadIdx.x * 5 + blockIdx.x * 11) % kValues))
#define FORM(name, code, D, ...)                               \
  {                                                            \
    decltype(value_##D(0)) result;                             \
    asm volatile(code : "=" LETTER_##D(result) : __VA_ARGS__); \
    record(sheet, name, bits(result));                         \
  }
#define UNARY(op, D, A) FORM(op, op " %0, %1;", D, FIRST(A))
#define BINARY(op, D, A, B) FORM(op, op " %0, %1, %2;", D, FIRST(A), SECOND(B))
#define TERNARY(op, D, A, B, C) FORM(op, op " %0, %1, %2, %3;", D, FIRST(A), SECOND(B), THIRD(C))
#define COMPARE(op, A) \
  FORM(op, "{.reg .pred p; " op " p, %1, %2; selp.u32 %0, 1, 0, p;}", r, FIRST(A), SECOND(A))
#define VALUE(...) record(sheet, #__VA_ARGS__, bits(__VA_ARGS__));

__global__ void forms(Sheet sheet);

int main(int argc, char**) {
  std::vector<uint64_t> results(kMostForms * kCases);
  std::vector<char> names(kMostForms * kNameBytes);
  Sheet sheet{};
  cudaMalloc(&sheet.results, results.size() * sizeof(uint64_t));
  cudaMalloc(&sheet.names, names.size());
  cudaMemset(sheet.results, 0, results.size() * sizeof(uint64_t));
  cudaMemset(sheet.names, 0, names.size());
  forms<<<kValues, kValues>>>(sheet);
  cudaMemcpy(results.data(), sheet.results, results.size() * sizeof(uint64_t),
             cudaMemcpyDeviceToHost);
  cudaMemcpy(names.data(), sheet.names, names.size(), cudaMemcpyDeviceToHost);
  for (int form = 0; form < kMostForms && names[form * kNameBytes]; ++form) {
    uint64_t digest = 0;
    for (int i = 0; i < kCases; ++i) {
      const uint64_t result = results[form * kCases + i];
      digest = (digest ^ digest >> 29 ^ result) * 0x9E3779B97F4A7C15 + 1;
      if (argc > 1)
        std::printf("%s %d %d %lx\n", &names[form * kNameBytes], i % kValues, i / kValues, result);
    }
    std::printf("%s %016lx\n", &names[form * kNameBytes], digest);
  }
  cudaFree(sheet.results);
  cudaFree(sheet.names);
  return cudaDeviceSynchronize();
}
