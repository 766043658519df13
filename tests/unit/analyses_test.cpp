#include <doctest/doctest.h>
#include <fmt/format.h>

#include "gpu/vgpu/decode/pointees.hpp"
#include "kernel_bench.hpp"
#include "support/text.hpp"

TEST_SUITE("analyses") {

using namespace warpmark;
using namespace warpmark::test;
using trace::Fault;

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
  for (const int element : {5, 131'072, 262'100})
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
  CHECK_FALSE(bench.has_forgotten());
  CHECK(bench.analyse(8192, 1024, 8'000'000).faults.size() == 1);
  CHECK(bench.has_forgotten());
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

TEST_CASE("volatile stores race with atomics, unless their word is polled as a flag") {
  const std::string both = R"(setp.eq.u32 %p1, %r1, 0; @%p1 atom.global.exch.b32 %r5, [%a], 1;
    @!%p1 st.volatile.global.u32 [%a], 2;)";
  CHECK(has_race(both, 2, 1));
  CHECK_FALSE(has_race(
      "ld.volatile.global.u32 %r6, [%a]; setp.eq.u32 %p2, %r6, 9; @%p2 ret;" + both, 2, 1));
}

TEST_CASE("a wait for an asynchronous copy covers the thread's own, until a barrier follows") {
  const std::string copy = kOwnWord + R"(.shared .align 4 .b8 tile[128]; mov.u32 %r4, tile;
    mad.lo.u32 %r4, %r3, 4, %r4; cp.async.ca.shared.global [%r4], [%l1], 4; {}
    xor.b32 %r4, %r4, {}; ld.shared.u32 %r5, [%r4];)";
  const auto races = [&](const char* between, int other) {
    return has_race(fmt::format(fmt::runtime(copy), between, other), 1, 32);
  };
  CHECK(races("", 0));
  CHECK_FALSE(races("bar.sync 0; cp.async.wait_all;", 0));
  CHECK(races("bar.sync 0; cp.async.wait_all;", 4));
  CHECK_FALSE(races("cp.async.wait_all; bar.sync 0;", 4));
}

TEST_CASE("a shuffle from a missing lane is a fault only where its value is used") {
  const std::string shuffle =
      kOwnWord + "shfl.sync.down.b32 %r5, %r3, 4, {}, -1; {} st.global.u32 [%l1], %r5;";
  const auto faults = [&](int last_lane, const char* between) {
    return KernelBench(fmt::format(fmt::runtime(shuffle), last_lane, between), 128)
        .analyse(1, 20, 0)
        .faults;
  };
  const std::vector<Fault> stored = faults(31, "");
  REQUIRE(stored.size() == 1);
  CHECK(stored[0].kind == Fault::InvalidLane);
  CHECK(stored[0].count == 4);
  CHECK(faults(19, "").empty());
  CHECK(faults(31, "setp.lt.u32 %p1, %r3, 16; selp.b32 %r5, %r5, 0, %p1;").empty());
}

TEST_CASE("a mask that leaves out half of its callers is one fault") {
  KernelBench bench(
      kOwnWord + "shfl.sync.down.b32 %r5, %r3, 4, 31, 65535; st.global.u32 [%l1], %r5;", 128);
  const std::vector<Fault> faults = bench.analyse(1, 32, 0).faults;
  REQUIRE(faults.size() == 1);
  CHECK(contains(faults[0].detail, "leaves out its own lane"));
}

TEST_CASE("where fresh memory is poisoned, so is what comes from an unwritten variable") {
  KernelBench bench("max.s32 %r5, %r6, 7; st.global.u32 [%a], %r5;", 4);
  CHECK(bench.analyse(1, 1, 0).faults.size() == 1);
  CHECK(*bench.data<int>() == 7);
  const vgpu::Execution execution = bench.analyse(1, 1, 0, std::byte{0xFF});
  REQUIRE(execution.faults.size() == 1);
  CHECK(execution.faults[0].kind == Fault::UninitializedRead);
  CHECK(*bench.data<int>() == -1);
}

TEST_CASE("a kernel's name tells what its parameters point to") {
  const auto widths = [](std::string_view name) {
    std::string text;
    for (const ptx::Type type : vgpu::pointees_of(name)) text += std::to_string(type.bytes);
    return text;
  };
  CHECK(widths("_Z1kPKfPyiS1_S0_PPsPh") == "4808400");
  CHECK(widths("_ZN5outer1kEPdP4PairS0_") == "808");
  CHECK(widths("_Z1kIiEvPT_").empty());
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

}  // TEST_SUITE("analyses")
