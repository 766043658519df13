#include "forms.cuh"

// clang-format off
#define FROM_INTEGERS(prefix, D) \
  UNARY(prefix ".u8", D, r) UNARY(prefix ".s8", D, h) UNARY(prefix ".u16", D, h) UNARY(prefix ".s16", D, l) \
  UNARY(prefix ".u32", D, r) UNARY(prefix ".s32", D, r) UNARY(prefix ".u64", D, l) UNARY(prefix ".s64", D, l)
#define TO_INTEGERS(R, T, K) \
  UNARY("cvt." R ".u8." T, r, K) UNARY("cvt." R ".s16." T, h, K) UNARY("cvt." R ".u32." T, r, K) \
  UNARY("cvt." R ".s32." T, r, K) UNARY("cvt." R ".u64." T, l, K) UNARY("cvt." R ".s64." T, l, K) \
  UNARY("cvt." R "." T "." T, K, K)
// PTX leaves the bits of a NaN open.
#define NARROW(op) FORM(op, op " %0, %1;", x, "d"(fmax(value_d(threadIdx.x), -__builtin_inf())))
#define ROUNDED(R) \
  FROM_INTEGERS("cvt." R ".f32", f) FROM_INTEGERS("cvt." R ".f64", d) UNARY("cvt." R ".f32.f64", f, d) \
  UNARY("cvt." R ".f16.f32", x, f) NARROW("cvt." R ".f16.f64") UNARY("cvt." R ".f16.s32", x, r) \
  TO_INTEGERS(R "i", "f32", f) TO_INTEGERS(R "i", "f64", d) UNARY("cvt." R "i.s32.f16", r, x) \
  UNARY("cvt." R "i.f16.f16", x, x)
#define HALVES(R, T) \
  UNARY("cvt." R "." T ".u16", x, h) UNARY("cvt." R "." T ".u32", x, r) UNARY("cvt." R "." T ".s64", x, l) \
  UNARY("cvt." R "." T ".u64", x, l) UNARY("cvt." R "i.s16." T, h, x) UNARY("cvt." R "i.u32." T, r, x) \
  UNARY("cvt." R "i.s64." T, l, x) UNARY("cvt." R "i.u64." T, l, x)
#define BRAIN(R) \
  HALVES(R, "f16") HALVES(R, "bf16") UNARY("cvt." R ".bf16.s32", x, r) NARROW("cvt." R ".bf16.f64") \
  UNARY("cvt." R "i.bf16.bf16", x, x)
#define QUARTER(T) \
  BINARY("cvt.rn.satfinite." T ".f32", h, f, f) BINARY("cvt.rn.satfinite.relu." T ".f32", h, f, f) \
  UNARY("cvt.rn.satfinite." T ".f16x2", h, y) EVERY_BYTE("cvt.rn.f16x2." T) EVERY_BYTE("cvt.rn.relu.f16x2." T)
#define EVERY_BYTE(op) FORM(op, op " %0, %1;", y, "h"(uint16_t((blockIdx.x * 32 + threadIdx.x) * 0x341)))
#define PACK(T) TERNARY("cvt.pack.sat." T ".s32.b32", r, r, r, r)

__global__ void forms(Sheet sheet) {
  FROM_INTEGERS("cvt.u8", h) FROM_INTEGERS("cvt.s8", r) FROM_INTEGERS("cvt.u16", h)
  FROM_INTEGERS("cvt.s16", r) FROM_INTEGERS("cvt.u32", r) FROM_INTEGERS("cvt.s32", l)
  FROM_INTEGERS("cvt.u64", l) FROM_INTEGERS("cvt.s64", l)
  ROUNDED("rn") ROUNDED("rz") ROUNDED("rm") ROUNDED("rp")
  UNARY("cvt.sat.u8.s32", r, r) UNARY("cvt.sat.s16.u32", h, r) UNARY("cvt.sat.s32.s64", r, l)
  UNARY("cvt.sat.u64.s64", l, l) UNARY("cvt.sat.s64.u64", l, l) UNARY("cvt.sat.f32.f32", f, f)
  UNARY("cvt.f64.f32", d, f) UNARY("cvt.ftz.f64.f32", d, f) UNARY("cvt.rn.ftz.f32.f64", f, d)
  UNARY("cvt.rpi.ftz.s32.f32", r, f) UNARY("cvt.f32.f16", f, x) UNARY("cvt.f64.f16", d, x)
  UNARY("cvt.rn.bf16.f32", x, f) UNARY("cvt.rz.bf16.f32", x, f)
  BINARY("cvt.rn.f16x2.f32", y, f, f) BINARY("cvt.rn.bf16x2.f32", y, f, f)
  BRAIN("rn") BRAIN("rz") BRAIN("rm") BRAIN("rp") QUARTER("e4m3x2") QUARTER("e5m2x2")
  UNARY("cvt.rm.bf16.f32", x, f) UNARY("cvt.rp.bf16.f32", x, f) UNARY("cvt.f32.bf16", f, x) UNARY("cvt.f64.bf16", d, x)
  UNARY("cvt.rn.bf16.f16", x, x) UNARY("cvt.rn.f16.bf16", x, x) UNARY("cvt.rzi.s8.f16", r, x) UNARY("cvt.rzi.u8.f16", r, x)
  UNARY("cvt.rn.relu.f16.f32", x, f) UNARY("cvt.rn.satfinite.f16.f32", x, f) UNARY("cvt.rn.sat.f16.f32", x, f)
  BINARY("cvt.rz.relu.bf16x2.f32", y, f, f) BINARY("cvt.rn.satfinite.bf16x2.f32", y, f, f)
  UNARY("cvt.rna.tf32.f32", r, f) UNARY("cvt.rn.tf32.f32", r, f) UNARY("cvt.rz.relu.tf32.f32", r, f)
  BINARY("cvt.pack.sat.u16.s32", r, r, r) BINARY("cvt.pack.sat.s16.s32", r, r, r)
  PACK("u8") PACK("s8") PACK("u4") PACK("s4") PACK("u2") PACK("s2")
}
// clang-format on
