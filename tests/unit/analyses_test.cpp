#include <doctest/doctest.h>
#include <fmt/format.h>

#include "kernel_bench.hpp"
#include "support/text.hpp"

using namespace warpmark;
using namespace warpmark::test;
using trace::Fault;

TEST_SUITE_BEGIN("analyses");

namespace {

bool has_race(const std::string& body, uint32_t blocks, uint32_t threads,
              uint64_t bytes = 1 << 12) {
  const vgpu::Execution execution = KernelBench(body, bytes).analyse(blocks, threads, 0);
  for (const Fault& fault : execution.faults) REQUIRE(fault.kind == Fault::DataRace);
  return !execution.faults.empty();
}

const std::string kOwnWord = "mad.lo.u64 %l1, %i, 4, %a;";

}  // namespace

TEST_CASE("accesses of different widths race only where their bytes overlap") {
  const std::string wide_then_byte =
      "mad.lo.u64 %l1, %i, 8, %a; st.global.u64 [%l1], %i; ld.global.u8 %r5, [%l1+{}];";
  CHECK_FALSE(has_race(fmt::format(fmt::runtime(wide_then_byte), 7), 2, 64));
  CHECK(has_race(fmt::format(fmt::runtime(wide_then_byte), 8), 2, 64));
}

TEST_CASE("a sync of part of a warp orders that part only") {
  const std::string exchange =
      kOwnWord + R"(st.global.u32 [%l1], %r3; and.b32 %r4, %r3, 16; shl.b32 %r4, 0xFFFF, %r4;
    bar.warp.sync %r4; xor.b64 %l1, %l1, {}; ld.global.u32 %r5, [%l1];)";
  CHECK_FALSE(has_race(fmt::format(fmt::runtime(exchange), 4 * 8), 1, 32));
  CHECK(has_race(fmt::format(fmt::runtime(exchange), 4 * 16), 1, 32));
}

TEST_CASE("a flag orders blocks only behind a fence that is wide enough") {
  const std::string message = R"(setp.eq.u32 %p1, %r1, 0; @%p1 bra WAIT;
    st.global.u32 [%a+64], 7; {} st.volatile.global.u32 [%a], 1; ret;
    WAIT: ld.volatile.global.u32 %r5, [%a]; setp.eq.u32 %p2, %r5, 0; @%p2 bra WAIT; ld.global.u32 %r6, [%a+64];)";
  CHECK_FALSE(has_race(fmt::format(fmt::runtime(message), "membar.gl;"), 2, 1));
  CHECK_FALSE(has_race(fmt::format(fmt::runtime(message), "membar.cta;"), 1, 2));
  CHECK(has_race(fmt::format(fmt::runtime(message), "membar.cta;"), 2, 1));
  CHECK(has_race(fmt::format(fmt::runtime(message), ""), 1, 2));
}

TEST_CASE("a write races with reads from long before it") {
  const std::string last_overwrites = kOwnWord + R"(ld.global.u32 %r5, [%l1];
    setp.eq.u32 %p1, %r1, 262143; @%p1 st.global.u32 [%a+{}], 1;)";
  for (const int element : {5, 262'100})
    CHECK(has_race(fmt::format(fmt::runtime(last_overwrites), 4 * element), 1024, 256, 1 << 20));
  CHECK_FALSE(
      has_race(fmt::format(fmt::runtime(last_overwrites), 4 * 262'143), 1024, 256, 1 << 20));
}

TEST_CASE("when the shadow is full it forgets, says so, and still finds races between neighbours") {
  KernelBench bench(
      "xor.b64 %l1, %i, 1; add.u64 %l1, %l1, %a; setp.eq.u64 %p1, %i, %n;"
      "@%p1 sub.u64 %l1, %l1, 999; st.global.u8 "
      "[%l1], %r3;",
      8 << 20);
  CHECK(bench.analyse(1024, 1024, UINT64_MAX).faults.empty());
  CHECK_FALSE(bench.analyses().has_forgotten());
  CHECK(bench.analyse(8192, 1024, 8'000'000).faults.size() == 1);
  CHECK(bench.analyses().has_forgotten());
}

TEST_CASE("a race that has been counted often enough is dropped, and a later one is still found") {
  // Each block updates the same 256 words, and only the last one goes on to another race.
  KernelBench bench(R"(mad.wide.u32 %l1, %r3, 4, %a; ld.global.u32 %r5, [%l1]; add.u32 %r5, %r5, 1;
    st.global.u32 [%l1], %r5; setp.ge.u64 %p1, %i, %n; @%p1 st.global.u32 [%a+2048], %r3;)",
                    1 << 12);
  constexpr uint32_t kBlocks = 4096;
  const vgpu::Execution execution = bench.analyse(kBlocks, 256, (kBlocks - 1) * 256);
  const auto [least, most] = std::ranges::minmax(execution.faults, {}, &Fault::count);
  CHECK(most.count > Fault::kMostCounted);
  CHECK(most.count < 2 * Fault::kMostCounted);
  CHECK(contains(least.detail, "element 512"));
  CHECK(bench.data<uint32_t>()[255] == kBlocks);
}

TEST_CASE("copies pass on which bytes are written") {
  vgpu::DefinedBytes source(1000);
  vgpu::DefinedBytes target(1000);
  source.define(3, 200);
  target.define(0, 1000);
  target.copy(61, source, 1, 300);
  CHECK(target.count_undefined(0, 1000) == 100);
  CHECK(target.count_undefined(63, 200) == 0);
  target.define(61, 300);
  CHECK(target.is_complete());
}

TEST_CASE("an asynchronous copy fills up with zeros, and an mbarrier orders it") {
  const std::string copy = R"(.shared .align 16 .b8 tile[1024]; .shared .align 8 .b64 gate;
    setp.eq.u32 %p1, %r3, 0; @%p1 mbarrier.init.shared.b64 [gate], 64; bar.sync 0;
    mov.u32 %r4, tile; mad.lo.u32 %r4, %r3, 16, %r4; mad.lo.u64 %l1, %i, 16, %a; rem.u32 %r5, %r3, 17;
    cp.async.cg.shared.global [%r4], [%l1], 16, %r5; cp.async.wait_all;
    mbarrier.arrive.shared.b64 %l2, [gate];
    WAIT: mbarrier.test_wait.shared.b64 %p2, [gate], %l2; @!%p2 bra WAIT;
    xor.b32 %r5, %r3, 32; mov.u32 %r4, tile; mad.lo.u32 %r4, %r5, 16, %r4;
    ld.shared.v2.u64 {%l3, %l4}, [%r4]; st.global.v2.u64 [%l1], {%l3, %l4};)";
  KernelBench bench(copy, 1024);
  std::fill_n(bench.data<char>(), 1024, 'x');
  CHECK(bench.analyse(1, 64, 0).faults.empty());
  for (size_t thread = 0; thread < 64; ++thread) {
    const size_t copied = (thread ^ 32) % 17;
    CHECK(std::string(bench.data<char>() + 16 * thread, 16) ==
          std::string(copied, 'x') + std::string(16 - copied, '\0'));
  }
  CHECK(has_race(
      replace_all(copy, "WAIT: mbarrier.test_wait.shared.b64 %p2, [gate], %l2; @!%p2 bra WAIT;",
                  ""),
      1, 64));
}
