#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>

#include "kernel_bench.hpp"
#include "support/random.hpp"

TEST_SUITE("affine") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// Random index arithmetic on %r4 to %r7 and %l4 to %l7, some of it under a condition.
std::string random_arithmetic(uint64_t seed) {
  const auto below = [&](size_t count) { return (seed = scramble(seed)) % count; };
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return std::string(choices.begin()[below(choices.size())]);
  };
  const auto operand = [&](char width) {
    if (below(3) > 0) return fmt::format("%{}{}", width, 4 + below(4));
    return pick(
        {"0", "1", "3", "-1", "-20", "31", "32", "64", "2147483630", "-2147483640", "134217728"});
  };
  std::string code;
  for (int step = 0; step < 24; ++step) {
    const char width = below(2) == 0 ? 'r' : 'l';
    const std::string bits = width == 'r' ? "32" : "64";
    const std::string sign = pick({"s", "u"});
    const size_t target = 4 + below(4);
    const std::array<std::string, 7> forms{
        fmt::format("{}.{}{} %{}{}, {}, {};", pick({"add", "add", "sub", "mul.lo", "min", "div"}),
                    sign, bits, width, target, operand(width), operand(width)),
        fmt::format("mad.lo.{}{} %{}{}, {}, {}, {};", sign, bits, width, target, operand(width),
                    operand(width), operand(width)),
        fmt::format("{}.b{} %{}{}, {}, {};", pick({"shl", "shl", "shr"}), bits, width, target,
                    operand(width), operand('r')),
        fmt::format("mul.wide.{}32 %l{}, {}, {};", sign, target, operand('r'), operand('r')),
        fmt::format("cvt.{}64.{}32 %l{}, %r{};", pick({"s", "u"}), sign, target, 4 + below(4)),
        fmt::format("cvt.u32.u64 %r{}, %l{};", target, 4 + below(4)),
        fmt::format("setp.{}.{}{} %p1, {}, {}; @%p1 add.u32 %r8, %r8, {};",
                    pick({"lt", "le", "gt", "ge", "eq", "ne"}), sign, bits, operand(width),
                    operand(width), 1 << step)};
    const size_t form = below(forms.size());
    code += (form + 1 < forms.size() && below(5) == 0 ? "@%p1 " : "") + forms.at(form);
  }
  return code;
}

/// `launder` may pass the registers through something that has no affine form.
std::vector<uint64_t> results_of(const std::string& arithmetic, bool launder) {
  std::string body =
      "mov.u32 %r8, 0; setp.lt.u32 %p1, %r3, 40;"
      "mov.u32 %r4, %r1; mov.u32 %r5, %r2; sub.u32 %r6, 45, %r3; mov.u32 %r7, 2;"
      "mov.u64 %l4, %i; mov.u64 %l5, %n; sub.u64 %l6, 7, %i; mov.u64 %l7, 9;";
  for (int i = 4; i < 8 && launder; ++i)
    body += fmt::format("selp.b32 %r{0}, %r{0}, %r{0}, %p1; selp.b64 %l{0}, %l{0}, %l{0}, %p1;", i);
  body += arithmetic + "mad.lo.u64 %l1, %i, 64, %a; st.global.u32 [%l1+48], %r8;";
  for (int i = 0; i < 4; ++i)
    body += fmt::format("st.global.u64 [%l1+{}], %l{}; st.global.u32 [%l1+{}], %r{};", 8 * i, 4 + i,
                        32 + 4 * i, 4 + i);
  constexpr size_t kWords = size_t{2} * 70 * 8;
  KernelBench bench(body, kWords * 8);
  REQUIRE(bench.run(2, 70, uint64_t{INT64_MAX} - 50).faults.empty());
  return {bench.data<uint64_t>(), bench.data<uint64_t>() + kWords};
}

}  // namespace

TEST_CASE("affine forms give what the lanes would, also where values wrap around") {
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    const std::string arithmetic = random_arithmetic(seed);
    CAPTURE(arithmetic);
    REQUIRE(results_of(arithmetic, false) == results_of(arithmetic, true));
  }
}

}  // TEST_SUITE("affine")
