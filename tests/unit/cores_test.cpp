#include <doctest/doctest.h>

#include "gpu/vgpu/model/timing.hpp"
#include "kernel_bench.hpp"

TEST_SUITE("cores") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

constexpr uint32_t kBlocks = 2048;
constexpr uint32_t kThreads = 256;
constexpr uint64_t kWords = uint64_t{kBlocks} * kThreads;

/// This is all that a user can see of a launch.
struct Seen {
  std::vector<uint32_t> words;
  std::vector<std::string> findings;
  std::vector<std::pair<uint64_t, uint64_t>> used;
  double seconds = 0;
  uint64_t operations = 0;

  bool operator==(const Seen&) const = default;
};

/// The body finds its own word's address in %l1. Returns how many workers shared the launch.
size_t see(const std::string& body, bool analyses, unsigned cores, Seen& seen) {
  KernelBench bench("mad.lo.u64 %l1, %i, 4, %a;" + body + "ret;", 4 * kWords);
  for (uint32_t i = 0; i < kWords; ++i)
    bench.data<float>()[i] = 1 / static_cast<float>(i % 1000 + 3);
  const vgpu::Launcher::Outcome outcome = bench.launch(kBlocks, kThreads, kWords, analyses, cores);
  const vgpu::Execution& execution = outcome.execution;
  seen = {{bench.data<uint32_t>(), bench.data<uint32_t>() + kWords}};
  for (const trace::Fault& fault : execution.faults)
    seen.findings.push_back(fault.detail + " x" + std::to_string(fault.count));
  for (const vgpu::Use& use : outcome.uses) {
    for (const auto& [begin, end] : use.bytes.ranges())
      seen.used.emplace_back(begin + use.way, end);
  }
  if (execution.fatal_fault()) return outcome.workers;
  seen.seconds =
      vgpu::estimate_launch(bundled_gpu("h100"), vgpu::Work(bench.grid(), execution)).seconds;
  seen.operations = execution.operations;
  return outcome.workers;
}

void expect_alike(const std::string& body, bool analyses, bool is_shared, bool is_faulty) {
  Seen alone;
  CHECK(see(body, analyses, 1, alone) == 1);
  CHECK(alone.findings.empty() != is_faulty);
  for (const unsigned cores : {2, 5}) {
    Seen together;
    CHECK((see(body, analyses, cores, together) > 1) == is_shared);
    CHECK(together == alone);
  }
}

const std::string kIncrement =
    "ld.global.u32 %r4, [%l1]; add.u32 %r4, %r4, 1; st.global.u32 [%l1], %r4;";
const std::string kInLateBlock = "mov.u32 %r5, %ctaid.x; setp.eq.u32 %p1, %r5, 1900;";
const std::string kReversal = R"(.shared .align 4 .b8 s[1024];
    mov.u32 %r5, s; mad.lo.u32 %r6, %r3, 4, %r5; ld.global.u32 %r4, [%l1]; st.shared.u32 [%r6], %r4;
    mov.u32 %r7, %ctaid.x; cvt.u32.u64 %r8, %n; setp.ne.u32 %p1, %r7, LATE; @%p1 bar.sync 0;
    mad.lo.s32 %r6, %r3, -4, %r5; ld.shared.u32 %r4, [%r6+1020]; st.global.u32 [%l1], %r4;)";

std::string reversal_without_barrier_in(const std::string& block) {
  return std::string(kReversal).replace(kReversal.find("LATE"), 4, block);
}

}  // namespace

TEST_CASE("a right kernel is analysed on all cores") {
  expect_alike(kIncrement, true, true, false);
  expect_alike(reversal_without_barrier_in("-1"), true, true, false);
}

TEST_CASE("warps that diverge and loop are counted alike in gangs and alone") {
  expect_alike(R"(ld.global.u32 %r4, [%l1]; shr.u32 %r5, %r3, 4; rem.u32 %r5, %r5, 5;
      LOOP: setp.eq.u32 %p1, %r5, 0; @%p1 bra DONE;
      mad.lo.u32 %r4, %r4, 3, %r5; sub.u32 %r5, %r5, 1; bra LOOP;
      DONE: shfl.sync.bfly.b32 %r4, %r4, 17, 31, -1; st.global.u32 [%l1], %r4;)",
               true, true, false);
}

TEST_CASE("a sum of floats by atomics is rounded alike on any number of cores") {
  const std::string sum = R"(setp.lt.u64 %p1, %i, 64; @%p1 ret; ld.global.f32 %r4, [%l1];
      and.b64 %l2, %i, 60; add.u64 %l2, %a, %l2; atom.global.add.f32 %r5, [%l2], %r4;)";
  for (const bool analyses : {false, true}) expect_alike(sum, analyses, true, false);
}

TEST_CASE("an atomic whose result is used, or whose place is read, keeps the blocks' order") {
  for (const bool analyses : {false, true}) {
    expect_alike(
        "setp.eq.u64 %p1, %i, 0; @%p1 ret; atom.global.add.u32 %r4, [%a], 1; st.global.u32 [%l1], "
        "%r4;",
        analyses, false, false);
    expect_alike("red.global.add.u32 [%l1], 5;" + kIncrement, analyses, false, false);
  }
}

TEST_CASE("a late fault undoes the trial, and is found as on one core") {
  SUBCASE("a race between the first block and a late one") {
    expect_alike(
        kIncrement + kInLateBlock + "@%p1 ld.global.u32 %r4, [%a]; @%p1 st.global.u32 [%l1], %r4;",
        true, false, true);
  }
  SUBCASE("a missing barrier") {
    expect_alike(reversal_without_barrier_in("1900"), true, false, true);
  }
  SUBCASE("an overrun") {
    expect_alike(kIncrement + kInLateBlock + "@%p1 st.global.u32 [%a+2097156], 1;", true, false,
                 true);
  }
  SUBCASE("a trap") { expect_alike(kIncrement + kInLateBlock + "@%p1 trap;", true, false, true); }
}

}  // TEST_SUITE("cores")
