#include "forms.cuh"

// clang-format off
// PTX leaves division by zero open.
#define DIVIDE(op, K) FORM(op, op " %0, %1, %2;", K, FIRST(K), LETTER_##K(decltype(value_##K(0))(value_##K(blockIdx.x) | 1)))
#define ARITHMETIC(T, K) \
  BINARY("add." T, K, K, K) BINARY("sub." T, K, K, K) BINARY("mul.lo." T, K, K, K) \
  BINARY("mul.hi." T, K, K, K) TERNARY("mad.lo." T, K, K, K, K) TERNARY("mad.hi." T, K, K, K, K) \
  DIVIDE("div." T, K) DIVIDE("rem." T, K) BINARY("min." T, K, K, K) BINARY("max." T, K, K, K) \
  BINARY("shr." T, K, K, r) COMPARE("setp.eq." T, K) COMPARE("setp.ne." T, K) \
  COMPARE("setp.lt." T, K) COMPARE("setp.le." T, K) COMPARE("setp.gt." T, K) COMPARE("setp.ge." T, K)
#define WIDE(T, K, W) BINARY("mul.wide." T, W, K, K) TERNARY("mad.wide." T, W, K, K, W)
#define SIGNS(T, K) UNARY("abs." T, K, K) UNARY("neg." T, K, K)
#define LOGIC(T, K) \
  BINARY("and." T, K, K, K) BINARY("or." T, K, K, K) BINARY("xor." T, K, K, K) UNARY("not." T, K, K) \
  UNARY("cnot." T, K, K) BINARY("shl." T, K, K, r) BINARY("shr." T, K, K, r)
#define BITS(T, K) \
  UNARY("popc." T, r, K) UNARY("clz." T, r, K) UNARY("brev." T, K, K) \
  FORM("bfi." T, "bfi." T " %0, %1, %2, %3, %4;", K, FIRST(K), SECOND(K), THIRD(s), FOURTH(s))
#define FIELDS(T, K) \
  UNARY("bfind." T, r, K) UNARY("bfind.shiftamt." T, r, K) TERNARY("bfe." T, K, K, s, s) \
  TERNARY("sad." T, K, K, K, K)
#define CHAIN(first, second, K) \
  FORM(first " " second, "{.reg .pred p; " first " %0, %1, %2; " second " %0, %0, %3; addc.u32 %0, %0, 0;}", K, FIRST(K), SECOND(K), THIRD(K))

__global__ void forms(Sheet sheet) {
  ARITHMETIC("u16", h) ARITHMETIC("s16", h) ARITHMETIC("u32", r) ARITHMETIC("s32", r)
  ARITHMETIC("u64", l) ARITHMETIC("s64", l)
  WIDE("u16", h, r) WIDE("s16", h, r) WIDE("u32", r, l) WIDE("s32", r, l)
  SIGNS("s16", h) SIGNS("s32", r) SIGNS("s64", l)
  LOGIC("b16", h) LOGIC("b32", r) LOGIC("b64", l) BITS("b32", r) BITS("b64", l)
  FIELDS("u32", r) FIELDS("s32", r) FIELDS("u64", l) FIELDS("s64", l)
  COMPARE("setp.lo.u32", r) COMPARE("setp.ls.u32", r) COMPARE("setp.hi.u64", l) COMPARE("setp.hs.u64", l)
  BINARY("add.sat.s32", r, r, r) BINARY("sub.sat.s32", r, r, r)
  BINARY("mul24.lo.s32", r, r, r) BINARY("mul24.lo.u32", r, r, r)
  TERNARY("shf.l.wrap.b32", r, r, r, r) TERNARY("shf.r.wrap.b32", r, r, r, r)
  TERNARY("shf.l.clamp.b32", r, r, r, r) TERNARY("shf.r.clamp.b32", r, r, r, r)
  TERNARY("prmt.b32", r, r, r, r) BINARY("bmsk.clamp.b32", r, r, r) BINARY("bmsk.wrap.b32", r, r, r)
  TERNARY("dp4a.u32.u32", r, r, r, r) TERNARY("dp4a.s32.s32", r, r, r, r)
  FORM("lop3", "lop3.b32 %0, %1, %2, %3, 0x6A;", r, FIRST(r), SECOND(r), THIRD(r))
  BINARY("set.lt.u32.s32", r, r, r) BINARY("set.ge.f32.u64", f, l, l)
  CHAIN("add.cc.u32", "addc.cc.u32", r)
  FORM("sub.cc subc.cc", "{sub.cc.u32 %0, %1, %2; subc.cc.u32 %0, %0, %3; subc.u32 %0, %0, 0;}", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("mad.cc madc", "{mad.lo.cc.u32 %0, %1, %2, %3; madc.hi.cc.u32 %0, %1, %2, %0; madc.lo.u32 %0, %1, %3, %0;}", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("add.cc.u64", "{add.cc.u64 %0, %1, %2; addc.u64 %0, %0, %3;}", l, FIRST(l), SECOND(l), THIRD(l))
  FORM("setp pair", "{.reg .pred p, q, c; setp.gt.s32 c, %3, 9; setp.lt.xor.s32 p|q, %1, %2, !c; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;}", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("mov pack", "mov.b64 %0, {%1, %2};", l, FIRST(r), SECOND(r))
  FORM("mov unpack", "{.reg .b16 a, b, c, d; mov.b64 {a, b, c, d}, %1; mov.b32 %0, {d, b};}", r, FIRST(l))
}
// clang-format on
