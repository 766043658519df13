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
#define SIGN_PAIRS(op) \
  TERNARY(op ".u32.u32", r, r, r, r) TERNARY(op ".u32.s32", r, r, r, r) \
  TERNARY(op ".s32.u32", r, r, r, r) TERNARY(op ".s32.s32", r, r, r, r)
#define PACKED(op) \
  TERNARY(op ".u32.u32.u32", r, y, r, r) TERNARY(op ".s32.s32.s32.sat", r, y, y, r) \
  TERNARY(op ".u32.s32.u32.sat", r, y, y, r) TERNARY(op ".s32.u32.s32.add", r, y, y, r) \
  TERNARY(op ".u32.u32.u32.add", r, y, y, r)
#define VIDEO(N) \
  PACKED("vadd" N) PACKED("vsub" N) PACKED("vavrg" N) PACKED("vabsdiff" N) PACKED("vmin" N) PACKED("vmax" N) \
  TERNARY("vset" N ".u32.s32.lt", r, y, y, r) TERNARY("vset" N ".s32.s32.ge.add", r, y, y, r)
#define SCALAR_VIDEO(op) \
  BINARY(op ".u32.u32.u32", r, r, r) BINARY(op ".s32.s32.s32.sat", r, r, r) \
  TERNARY(op ".u32.u32.u32.add", r, r, r, r) TERNARY(op ".s32.s32.s32.max", r, s, s, r)
#define FIND(offset) FORM("fns " #offset, "fns.b32 %0, %1, %2, " #offset ";", r, FIRST(y), "r"(blockIdx.x))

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
  SIGN_PAIRS("dp4a") SIGN_PAIRS("dp2a.lo") SIGN_PAIRS("dp2a.hi")
  FORM("lop3", "lop3.b32 %0, %1, %2, %3, 0x6A;", r, FIRST(r), SECOND(r), THIRD(r))
  BINARY("set.lt.u32.s32", r, r, r) BINARY("set.ge.f32.u64", f, l, l)
  CHAIN("add.cc.u32", "addc.cc.u32", r)
  FORM("sub.cc subc.cc", "{sub.cc.u32 %0, %1, %2; subc.cc.u32 %0, %0, %3; subc.u32 %0, %0, 0;}", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("mad.cc madc", "{mad.lo.cc.u32 %0, %1, %2, %3; madc.hi.cc.u32 %0, %1, %2, %0; madc.lo.u32 %0, %1, %3, %0;}", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("sub.cc addc", "{sub.cc.u32 %0, %1, %2; addc.u32 %0, %0, %3;}", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("add.cc subc", "{add.cc.u64 %0, %1, %2; subc.u64 %0, %0, %3;}", l, FIRST(l), SECOND(l), THIRD(l))
  FORM("add.cc.u64", "{add.cc.u64 %0, %1, %2; addc.u64 %0, %0, %3;}", l, FIRST(l), SECOND(l), THIRD(l))
  FORM("setp pair", "{.reg .pred p, q, c; setp.gt.s32 c, %3, 9; setp.lt.xor.s32 p|q, %1, %2, !c; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;}", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("mov pack", "mov.b64 %0, {%1, %2};", l, FIRST(r), SECOND(r))
  FORM("mov unpack", "{.reg .b16 a, b, c, d; mov.b64 {a, b, c, d}, %1; mov.b32 %0, {d, b};}", r, FIRST(l))
  BINARY("mul24.hi.s32", r, r, r) BINARY("mul24.hi.u32", r, r, r) TERNARY("mad24.lo.s32", r, r, r, r)
  TERNARY("mad24.lo.u32", r, r, r, r) TERNARY("mad24.hi.s32", r, r, r, r) TERNARY("mad24.hi.u32", r, r, r, r)
  TERNARY("mad24.hi.sat.s32", r, r, r, r) TERNARY("mad.hi.sat.s32", r, r, r, r)
  TERNARY("prmt.b32.f4e", r, y, y, r) TERNARY("prmt.b32.b4e", r, y, y, r) TERNARY("prmt.b32.rc8", r, y, y, r)
  TERNARY("prmt.b32.ecl", r, y, y, r) TERNARY("prmt.b32.ecr", r, y, y, r) TERNARY("prmt.b32.rc16", r, y, y, r)
  BINARY("szext.clamp.s32", r, y, r) BINARY("szext.wrap.s32", r, y, r) BINARY("szext.clamp.u32", r, y, r)
  BINARY("szext.wrap.u32", r, y, r) FIND(0) FIND(1) FIND(3) FIND(-1) FIND(-4)
  TERNARY("slct.b16.s32", h, h, h, r) TERNARY("slct.u32.f32", r, r, r, f) TERNARY("slct.ftz.s64.f32", l, l, l, f)
  TERNARY("slct.f64.s32", d, d, d, r) TERNARY("sad.u16", h, h, h, h) TERNARY("sad.s16", h, h, h, h)
  BINARY("add.s16x2", r, y, y) BINARY("add.u16x2", r, y, y) BINARY("min.s16x2", r, y, y) BINARY("max.u16x2", r, y, y)
  BINARY("min.relu.s16x2", r, y, y) BINARY("max.relu.s16x2", r, y, y) BINARY("min.relu.s32", r, r, r)
  BINARY("max.relu.s32", r, r, r) VIDEO("2") VIDEO("4")
  SCALAR_VIDEO("vadd") SCALAR_VIDEO("vsub") SCALAR_VIDEO("vabsdiff") SCALAR_VIDEO("vmin") SCALAR_VIDEO("vmax")
  FORM("vshl.clamp.add", "vshl.u32.u32.u32.clamp.add %0, %1, %2, %3;", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("vshr.clamp.add", "vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("vshl.wrap", "vshl.u32.u32.u32.wrap %0, %1, %2;", r, FIRST(r), SECOND(r))
  FORM("vshr.wrap", "vshr.s32.s32.u32.wrap %0, %1, %2;", r, FIRST(r), SECOND(r)) BINARY("vset.s32.u32.le", r, r, r)
  FORM("elect", "{.reg .pred p; elect.sync %0|p, %1; @p add.u32 %0, %0, 64;}", r, "r"(~0U))
  FORM("guarded brx.idx", "{.reg .pred p; list: .branchtargets A, B; mov.u32 %0, 1; setp.gt.s32 p, %1, 7; @p brx.idx %2, list; add.u32 %0, %0, 2; A: add.u32 %0, %0, 4; B:}", r, FIRST(r), "r"(blockIdx.x % 2))
  FORM("lop3.or", "{.reg .pred p, q; setp.gt.s32 q, %3, 9; lop3.or.b32 %0|p, %1, %2, %3, 0x80, q; @p not.b32 %0, %0;}", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("lop3 by formula", "lop3.b32 %0, %1, %2, %3, (0xF0 & ~0xCC) | (0xAA ^ 3 << 1);", r, FIRST(r), SECOND(r), THIRD(r))
  FORM("mov bytes", "{.reg .b8 a, b, c, d; mov.b32 {a, b, c, d}, %1; mov.b32 %0, {c, a, d, b};}", r, FIRST(y))
  FORM("brx.idx", "{list: .branchtargets A, B, A, C, D; brx.idx %2, list; A: add.u32 %0, %1, 1; bra END; B: not.b32 %0, %1; bra END; C: mov.u32 %0, 7; bra END; D: shl.b32 %0, %1, 3; END:}", r, FIRST(r), "r"((threadIdx.x + blockIdx.x) % 5))
}
// clang-format on
