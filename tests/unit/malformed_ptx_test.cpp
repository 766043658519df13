#include <doctest/doctest.h>

#include <ctime>
#include <functional>
#include <string>

#include "ptx/allowance.hpp"
#include "ptx_mutations.hpp"
#include "trace/names.hpp"

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// Most of what the parser knows, and something of each family of instructions.
constexpr std::string_view kSample = R"(.version 8.0 .target sm_90 .address_size 64
.extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);
.global .align 1 .b8 text[4] = {37, 100, 10, 0};
.const .align 4 .f32 factors[2] = {0f3F800000, -2.5};
.global .align 1 .u8 packed[2] = {0xFF(generic(text)+1), 0xFF00(generic(text)+1)};
.extern .shared .align 16 .b8 dynamic[];
.func (.param .b32 result) twice(.param .b32 x) {
  .reg .b32 %r<3>; ld.param.b32 %r1, [x]; shl.b32 %r2, %r1, 1; st.param.b32 [result+0], %r2; ret;
}
.func (.param .b32 result) doubled(.param .b32 x);
.alias doubled, twice;
.global .u64 table[1] = {twice};
.visible .entry k(.param .u64 data, .param .align 8 .b8 pair[16]) .maxntid 256, 1, 1 {
  .local .align 8 .b8 __local_depot0[16];
  .shared .align 4 .b8 tile[256];
  .reg .pred %p<4>; .reg .b16 %h<4>; .reg .b32 %r<9>; .reg .b64 %l<9>, %SP, %SPL; .reg .f32 %f<4>;
  mov.u64 %SPL, __local_depot0; cvta.local.u64 %SP, %SPL; add.u64 %l5, %SP, 8;
  .loc 1 3 0
  ld.param.u64 %l1, [data]; ld.param.v2.u32 {%r7, %r8}, [pair+8]; mov.u32 %r1, %tid.x;
  .loc 1 9 2, function_name $L__info_string0, inlined_at 1 3 0
  mad.wide.u32 %l2, %r1, 4, %l1; st.global.u32 [%l2], %r1; mov.u32 %r2, tile;
  mad.lo.s32 %r2, %r1, 4, %r2; st.shared.u32 [%r2+0], %r1; bar.sync 0;
  LOOP: ld.shared.u32 %r3, [tile+4]; shfl.sync.down.b32 %r4|%p1, %r3, 1, 31, -1;
  add.cc.u32 %r1, %r1, 16; addc.u32 %r4, %r4, 0; setp.lt.and.u32 %p2, %r1, 64, !%p3; @%p2 bra LOOP;
  and.b32 %r5, %r1, 1; cases: .branchtargets EVEN, ODD; brx.idx %r5, cases;
  EVEN: ld.const.f32 %f1, [factors+4]; fma.rm.ftz.f32 %f2, %f1, %f1, 0f40000000;
  cvt.rn.f16x2.f32 %r6, %f1, %f2; mov.b32 {%h1, %h2}, %r6; vote.sync.ballot.b32 %r6, %p2, -1; bra END;
  ODD: vabsdiff4.u32.u32.u32.add %r6, %r1, %r2, %r3; lop3.b32 %r6, %r1, %r2, %r6, (0xF0 & ~0xCC) | 1;
  vote.sync.ballot.b32 %r6, !%p2, -1;
  END: atom.global.add.u32 %r6, [%l1+512], 1; ld.global.u64 %l3, [table]; membar.gl;
  { .param .b32 in; .param .b32 out; st.param.b32 [in], %r6;
    shape: .callprototype (.param .b32 _) _ (.param .b32 _);
    call (out), %l3, (in), shape; call.uni (out), doubled, (in); ld.param.b32 %r6, [out]; }
  st.u32 [%l5], %r6; cvta.global.u64 %l4, text;
  { .param .b64 a; .param .b64 b; .param .b32 n; st.param.b64 [a], %l4; st.param.b64 [b], %l5;
    call.uni (n), vprintf, (a, b); }
  ret;
}
.file 1 "/sample.cu"
.section .debug_str { $L__info_string0: .b8 95, 0 })";

std::string kernel_with(const std::string& body) {
  return ".entry k() { .reg .b32 %r<9>; .reg .pred %p; " + body + " }";
}

std::string numbered(
    size_t count, const std::function<std::string(const std::string&, const std::string&)>& piece) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += piece(std::to_string(i), std::to_string(i + 1));
  return text;
}

std::string repeated(std::string_view piece, size_t count) {
  const size_t bytes = piece.size() * count;
  std::string text(piece);
  while (text.size() < bytes) text.append(text, 0, bytes - text.size());
  return text;
}

/// Work that grows with the square of these texts would take minutes.
std::string quick_refusal_of(const std::string& text) {
  const std::clock_t start = std::clock();
  std::string refusal = try_to_run(text).refusal;
  CHECK(std::clock() - start < 20 * CLOCKS_PER_SEC);
  CHECK(refusal.size() < 300);
  return refusal;
}

void check_refused(const std::string& text, std::string_view words) {
  const std::string refusal = quick_refusal_of(text);
  CAPTURE(words);
  CAPTURE(refusal);
  CHECK(refusal.find(words) != std::string::npos);
}

}  // namespace

TEST_SUITE_BEGIN("malformed_ptx");

TEST_CASE("features are refused in plain words") {
  check_refused(kernel_with("tld4.r.2d.v4.s32.f32 {%r1, %r2, %r3, %r4}, [%r5, {%r1, %r2}];"),
                "textures (the instruction tld4.r.2d.v4.s32.f32)");
  check_refused(kernel_with("sust.b.1d.b32.trap [%r1, {%r2}], {%r3};"),
                "surfaces (the instruction sust.");
  check_refused(kernel_with("ldmatrix.sync.aligned.m8n8.x1.b16 {%r1}, [%r2];"),
                "tensor cores (the instruction ldmatrix.");
  check_refused(kernel_with("call.uni __cudaCDP2LaunchDeviceV2, ();"),
                "dynamic parallelism (the device function __cuda");
  check_refused(".entry k() .reqnctapercluster 2 { ret; }", "thread block clusters");
}

TEST_CASE("a function matters only if the launch can reach it") {
  const std::string others =
      ".func odd() { .reg .v4 .f32 v; { ret; } } .entry other() { call odd; } .func plain() { ret; "
      "}";
  CHECK(quick_refusal_of(others + kernel_with("mov.u32 %r1, 0;")).empty());
  CHECK(quick_refusal_of(others + kernel_with(".reg .b64 %l; mov.u64 %l, plain; call %l, ();"))
            .empty());
  check_refused(others + kernel_with("call odd;"), "a register of type .v4");
  check_refused(others + kernel_with(".reg .b64 %l; mov.u64 %l, odd; call %l, ();"),
                "a register of type .v4");
}

TEST_CASE("mistakes are named with their line") {
  check_refused("\n\n" + kernel_with("mov.u32 %r1 2;"), "line 3 (expected ',', at '2')");
  check_refused(kernel_with("mov.u32 %r1, 1 / 0;"), "a division by zero");
  check_refused(kernel_with("mov.u32 %r1, %r9;"), "the register %r9");
  check_refused(kernel_with("brx.idx %r1, nowhere;"), "needs a register and a table");
  check_refused(kernel_with("ld.shared.u32 %r1, [%r1+0x7FFFFFFFFFFFFFFF];"),
                "an offset is out of range");
  check_refused(".global .u8 x[1] = {0xF0(x)};", "a mask selects one byte");
  check_refused(".global .u32 x[1] = {x};", "an address does not fit");
  check_refused(".entry k() { {", "ends early");
}

TEST_CASE("deep nesting is refused") {
  constexpr size_t kDepth = 1'000'000;
  check_refused(kernel_with(repeated("{", kDepth) + repeated("}", kDepth)), "nested too deeply");
  check_refused(kernel_with("mov.u32 %r1, " + repeated("(-", kDepth) + ";"), "nested too deeply");
  check_refused(".global .u8 x[1] = " + repeated("{", kDepth), "ends early");
}

TEST_CASE("huge declarations cost nothing, or are refused") {
  CHECK(quick_refusal_of(kernel_with(".reg .b64 %x<1000000000>; mov.u64 %x999999999, 1;")).empty());
  check_refused(kernel_with(".local .b8 x[100000000000];"), "a variable as large as x");
  check_refused(kernel_with(".shared .b8 x[100000000000]; mov.u32 %r1, x;"),
                "a variable as large as x");
  check_refused(".global .b64 x[4000000000][4000000000];", "a count is out of range");
  check_refused(
      numbered(40'000, [](const auto& i, const auto&) { return ".global .b8 x" + i + ";"; }),
      "so many device variables");
  check_refused(kernel_with(".reg .b64 %x<400000>;" + numbered(300'000,
                                                               [](const auto& i, const auto&) {
                                                                 return "mov.u64 %x" + i + ", %x" +
                                                                        i + ";";
                                                               })),
                "so many registers");
}

TEST_CASE("huge texts are refused") {
  constexpr size_t kBytes = 100 << 20;
  check_refused(kernel_with(repeated("ret;", kBytes / 4)), "so much device code");
  ptx::Allowance little(1 << 20);
  CHECK_THROWS_WITH(ptx::parse(".global .b64 x[] = {" + repeated("0,", 1 << 18), little),
                    "so much device code");
  check_refused(repeated("x", kBytes), "a word is too long");
  check_refused(repeated(".func f() { ? ? ? }\n", 1'000'000), "so much device code");
  check_refused(kernel_with("add" + repeated(" .s32", 1'000'000) + ";"), "an opcode is too long");
  check_refused(kernel_with("mov.b32 {" + repeated("%r1,", 1'000'000) + "};"),
                "a list is too long");
  check_refused(kernel_with("L: t: .branchtargets " + repeated("L,", 10'000) + "L;" +
                            repeated("brx.idx %r1, t;", 10'000)),
                "so much device code");
  check_refused(kernel_with(repeated("fma.rn.ftz.sat.f16x2 %r1, %r1, %r1, %r1;", 200'000)),
                "so many instructions");
}

TEST_CASE("long chains are decoded quickly") {
  constexpr size_t kCount = 100'000;
  const std::string inlined = numbered(kCount, [](const auto& i, const auto& next) {
    return ".loc 1 " + next + " 0, inlined_at 1 " + i + " 0 mov.u32 %r1, 0;";
  });
  CHECK(quick_refusal_of(kernel_with(inlined)).empty());
  const std::string callers = numbered(
      kCount, [](const auto& i, const auto&) { return ".func f" + i + "() { call 0, (); } "; });
  const std::string table =
      ".global .u64 t[] = {" +
      numbered(kCount, [](const auto& i, const auto&) { return "f" + i + ","; }) + "0};";
  CHECK(quick_refusal_of(callers + table + kernel_with("call f0;")).empty());
  const std::string starts =
      numbered(kCount, [](const auto& i, const auto&) { return "L" + i + ": not.b32 %r1, %r1;"; });
  const std::string ends =
      numbered(kCount, [](const auto& i, const auto&) { return "@%p bra L" + i + ";"; });
  CHECK(quick_refusal_of(kernel_with("bar.sync 0;" + starts + ends)).empty());
  CHECK(quick_refusal_of(kernel_with("bar.sync 0;" + ends + starts)).empty());
  const std::string wide = "{" + repeated("%r1,", 500) + "}";
  check_refused(kernel_with(repeated("add.s32 " + wide + "," + wide + "," + wide + ";", 2000)),
                "the instruction add.s32");
}

TEST_CASE("a name is read without spelling out its types") {
  // Each parameter is a pair of the one before it.
  std::string pairs = "1AIiiE";
  for (const char c : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    pairs += std::string("S_IS") + c + "_S" + c + "_E";
  CHECK(trace::plain_name("_Z5scale" + pairs) == "scale");
  CHECK(trace::plain_name("_ZZ5scale" + pairs + "E4tile_0") == "tile");
  CHECK(trace::plain_name("_ZN2nsL5scaleIdEEvPT_") == "scale");
  CHECK(trace::plain_name("_Z99short") == "_Z99short");
}

TEST_CASE("mutated PTX is refused or runs, and never crashes") {
  const Attempt original = try_to_run(std::string(kSample));
  CHECK(original.refusal == "");
  CHECK(original.output.size() >= 2 * 40 * 2);
  constexpr int kMutants = 5000;
  int refused = 0;
  for (int seed = 0; seed < kMutants; ++seed)
    refused += try_to_run(mutated(kSample, seed)).refusal.empty() ? 0 : 1;
  CHECK(refused > kMutants / 2);
  CHECK(refused < kMutants * 9 / 10);
}
