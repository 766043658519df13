#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "fixtures.hpp"
#include "kernel_bench.hpp"

TEST_SUITE("interpreter") {

using namespace warpmark;
using namespace warpmark::test;

TEST_CASE("every element is computed once, on any number of cores") {
  constexpr uint64_t kCount = 100'003;
  for (const unsigned cores : {1, 3}) {
    for (const uint32_t threads : {1, 37, 256}) {
      KernelBench bench(doubling_loop(), kCount * 8);
      std::iota(bench.data<double>(), bench.data<double>() + kCount, 0);
      CHECK(bench.run(7, threads, kCount, cores).faults.empty());
      double expected = -2;
      CHECK(std::all_of(bench.data<double>(), bench.data<double>() + kCount,
                        [&](double x) { return x == (expected += 2); }));
    }
  }
}

TEST_CASE("sectors are counted for each request of a warp") {
  const auto sectors = [](int stride, int offset) {
    KernelBench bench("mul.lo.u64 %l1, %i, " + std::to_string(stride) +
                          "; add.u64 %l1, %l1, %a; ld.global.u32 %r5, [%l1+" +
                          std::to_string(offset) + "];",
                      1 << 16);
    uint64_t total = 0;
    for (const auto& counts : bench.run(2, 64, 0).counts) total += counts.sectors;
    return total / 4;
  };
  CHECK(sectors(4, 0) == 4);
  CHECK(sectors(4, 4) == 5);
  CHECK(sectors(0, 0) == 1);
  CHECK(sectors(128, 0) == 32);
}

TEST_CASE("bank conflicts are the extra passes") {
  const auto conflicts = [](int stride) {
    KernelBench bench(".shared .align 4 .b8 s[8192]; mov.u32 %r4, s; mad.lo.u32 %r4, %r3, " +
                          std::to_string(stride) + ", %r4; st.shared.u32 [%r4], 1;",
                      8);
    uint64_t total = 0;
    for (const auto& counts : bench.run(1, 32, 0).counts) total += counts.bank_conflicts;
    return total;
  };
  CHECK(conflicts(4) == 0);
  CHECK(conflicts(0) == 0);
  CHECK(conflicts(8) == 1);
  CHECK(conflicts(128) == 31);
  CHECK(conflicts(132) == 0);
}

TEST_CASE("a small overrun is recorded and the run goes on; a large one ends it") {
  KernelBench bench(doubling_loop(), 800);
  const vgpu::Execution small = bench.run(1, 32, 103);
  REQUIRE(small.faults.size() == 2);
  CHECK(small.faults[0].detail ==
        "thread 4 of block 0 read 8 bytes at element 100 of an allocation, which holds 100 such "
        "elements (800 bytes)");
  CHECK(small.faults[0].count == 3);
  CHECK_FALSE(small.fatal_fault());
  CHECK(bench.run(1, 32, 1'000'000).fatal_fault());
}

TEST_CASE("lanes meet again after a branch, wherever its blocks lie") {
  KernelBench bench(R"(and.b32 %r4, %r3, 1; setp.eq.u32 %p1, %r4, 1; @%p1 bra ODD;
    JOIN: mad.lo.u64 %l1, %i, 4, %a; st.global.u32 [%l1], %r4; ret;
    ODD: mov.u32 %r4, 9; bra JOIN;)",
                    128);
  vgpu::OpCounts total;
  for (const auto& counts : bench.run(1, 32, 0).counts) total.add(counts);
  CHECK(total.sectors == 4);
  CHECK(total.splits == 1);
  CHECK(bench.data<int>()[3] == 9);
}

TEST_CASE("the fault that ends a kernel is the same on any number of cores") {
  KernelBench bench("setp.ge.u64 %p1, %i, %n; @%p1 ld.global.u32 %r5, [%a+2];", 8);
  for (const unsigned cores : {1, 2, 5, 5, 5}) {
    const vgpu::Execution execution = bench.run(4000, 64, 64 * 1999 + 3, cores);
    REQUIRE(execution.faults.size() == 1);
    CHECK(execution.faults[0].detail.starts_with("thread 3 of block 1999 "));
  }
}

TEST_CASE("a loop that changes nothing is ended without a budget") {
  for (const char* loop :
       {"AGAIN: bra AGAIN;", "AGAIN: bar.sync 0; bra AGAIN;",
        "AGAIN: atom.global.cas.b32 %r5, [%a], 0, 1; setp.ne.u32 %p1, %r5, 0; @%p1 bra AGAIN;"}) {
    CHECK(KernelBench(loop, 8).run(100, 64, 0).fatal_fault()->kind == trace::Fault::Endless);
  }
  CHECK(KernelBench("AGAIN: sub.u64 %n, %n, 1; setp.ne.u64 %p1, %n, 0; @%p1 bra AGAIN;", 8)
            .run(1, 1, 4'000'000)
            .faults.empty());
}

TEST_CASE("kernels that cannot end are ended") {
  CHECK(KernelBench("AGAIN: bra AGAIN;", 8).run(4, 64, 0, 2, 1'000'000).fatal_fault()->kind ==
        trace::Fault::OverBudget);
  CHECK(KernelBench("ret;", 8).run(2'000'000'000, 1024, 0, 2, 1'000'000).fatal_fault()->kind ==
        trace::Fault::OverBudget);
  const char* others_exit = "setp.ge.u32 %p1, %r3, 32; @%p1 ret; bar.sync 1;";
  CHECK(KernelBench(others_exit, 8).run(1, 64, 0).faults.empty());
  CHECK(KernelBench("bar.sync 1, 128;", 8).run(1, 64, 0).fatal_fault()->kind ==
        trace::Fault::Deadlock);
  CHECK(KernelBench("ld.global.u32 %r5, [%a+2];", 8).run(1, 1, 0).fatal_fault()->kind ==
        trace::Fault::Misaligned);
}

TEST_CASE("what is not supported is named before anything runs") {
  CHECK_THROWS_WITH(KernelBench("tex.cube.v4.f32.f32 {%r1, %r2, %r3, %r4}, [%a, {%r1, %r2}];", 8),
                    "this form of textures (the instruction tex.cube.v4.f32.f32)");
  CHECK_THROWS_WITH(KernelBench("add.novel.s32 %r1, %r2, %r3;", 8),
                    "the instruction add.novel.s32");
  CHECK_THROWS_WITH(KernelBench("ld.global.novel.u32 %r1, [%a];", 8),
                    "the instruction ld.global.novel.u32");
  CHECK_THROWS_WITH(KernelBench("mov.u32 %r1, %pm0;", 8), "the register %pm0");
}

TEST_CASE("PTX that is cut off or has a word missing is refused or runs, and never crashes") {
  const std::string body = doubling_loop();
  int refused = 0;
  for (size_t at = 0; at < body.size(); ++at) {
    for (const std::string& damaged : {body.substr(0, at), std::string(body).erase(at, 4)}) {
      try {
        KernelBench(damaged, 800).run(2, 40, 100, 1, 100'000);
      } catch (const ptx::Unsupported&) {
        ++refused;
      }
    }
  }
  CHECK(refused > std::ssize(body));
}

}  // TEST_SUITE("interpreter")
