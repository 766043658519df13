#include <doctest/doctest.h>

#include <functional>
#include <string>

#include "fixtures.hpp"
#include "gpu/ptx/memory_budget.hpp"
#include "gpu/trace/names.hpp"
#include "ptx_mutations.hpp"

TEST_SUITE("malformed_ptx") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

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

/// Work that grows with the square of these texts would outlast the test's time-out.
std::string refusal_of(const std::string& text) {
  std::string refusal = try_to_run(text).refusal;
  CHECK(refusal.size() < 300);
  return refusal;
}

void check_refused(const std::string& text, std::string_view words) {
  const std::string refusal = refusal_of(text);
  CAPTURE(words);
  CAPTURE(refusal);
  CHECK(refusal.find(words) != std::string::npos);
}

}  // namespace

TEST_CASE("features are refused in plain words") {
  check_refused(kernel_with("tld4.r.cube.v4.s32.f32 {%r1, %r2, %r3, %r4}, [%r5, {%r1, %r2}];"),
                "textures (the instruction tld4.r.cube.v4.s32.f32)");
  check_refused(kernel_with("sust.p.1d.b32.trap [%r1, {%r2}], {%r3};"),
                "surfaces (the instruction sust.");
  check_refused(
      kernel_with(
          "mma.sync.aligned.m8n8k32.row.col.s32.s4.s4.s32 {%r1, %r2}, {%r3}, {%r3}, {%r1, %r2};"),
      "this form of tensor cores (the instruction mma.");
  check_refused(kernel_with("call.uni __cudaCDP2DeviceGetAttribute, ();"),
                "dynamic parallelism (the device function __cuda");
  check_refused(
      kernel_with("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%r1], [%r2], 16;"),
      "this form of bulk copies");
}

TEST_CASE("a function matters only if the launch can reach it") {
  const std::string others =
      ".func odd() { .reg .v4 .f32 v; { ret; } } .entry other() { call odd; } .func plain() { ret; "
      "}";
  CHECK(refusal_of(others + kernel_with("mov.u32 %r1, 0;")).empty());
  CHECK(refusal_of(others + kernel_with(".reg .b64 %l; mov.u64 %l, plain; call %l, ();")).empty());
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
  CHECK(refusal_of(kernel_with(".reg .b64 %x<1000000000>; mov.u64 %x999999999, 1;")).empty());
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
  ptx::MemoryBudget little(1 << 20);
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

TEST_CASE("long chains are decoded") {
  constexpr size_t kCount = 100'000;
  const std::string inlined = numbered(kCount, [](const auto& i, const auto& next) {
    return ".loc 1 " + next + " 0, inlined_at 1 " + i + " 0 mov.u32 %r1, 0;";
  });
  CHECK(refusal_of(kernel_with(inlined)).empty());
  const std::string callers = numbered(
      kCount, [](const auto& i, const auto&) { return ".func f" + i + "() { call 0, (); } "; });
  const std::string table =
      ".global .u64 t[] = {" +
      numbered(kCount, [](const auto& i, const auto&) { return "f" + i + ","; }) + "0};";
  CHECK(refusal_of(callers + table + kernel_with("call f0;")).empty());
  const std::string starts =
      numbered(kCount, [](const auto& i, const auto&) { return "L" + i + ": not.b32 %r1, %r1;"; });
  const std::string ends =
      numbered(kCount, [](const auto& i, const auto&) { return "@%p bra L" + i + ";"; });
  CHECK(refusal_of(kernel_with("bar.sync 0;" + starts + ends)).empty());
  CHECK(refusal_of(kernel_with("bar.sync 0;" + ends + starts)).empty());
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
  const std::string sample = read_file(source_path("tests/data/fuzz/ptx/seed-most-of-the-syntax"));
  const Attempt original = try_to_run(sample);
  CHECK(original.refusal == "");
  CHECK(original.output.size() >= 2 * 40 * 2);
  constexpr int kMutants = 5000;
  int refused = 0;
  for (int seed = 0; seed < kMutants; ++seed)
    refused += try_to_run(mutated(sample, seed)).refusal.empty() ? 0 : 1;
  CHECK(refused > kMutants / 2);
  CHECK(refused < kMutants * 9 / 10);
}

}  // TEST_SUITE("malformed_ptx")
