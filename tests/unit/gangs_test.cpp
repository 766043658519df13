#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "kernel_bench.hpp"

TEST_SUITE("gangs") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

constexpr uint32_t kGridBlocks = 12;
constexpr uint32_t kTableWords = 4096;

/// Writes a random kernel without races, and works out beside it what each thread must store. The
/// data hold a table that is only read, and then a word for each thread.
class RandomKernel {
 public:
  RandomKernel(unsigned seed, uint32_t threads) : random_(seed), threads_(threads) {
    text_ = R"(.shared .align 4 .b8 s[4096]; .reg .b32 %v<99>, %w<99>, %sum, %at; .reg .pred %q<99>;
        mov.u32 %sum, 0; mov.u32 %r8, s;)";
    define("mov.u32 {}, %tid.x;", [&](uint32_t i) { return i % threads_; });
    define("mov.u32 {}, %ctaid.x;", [&](uint32_t i) { return i / threads_; });
    define("cvt.u32.u64 {}, %n;", [](uint32_t) { return kCount; });
    for (int step = 0; step < 40; ++step) {
      const uint32_t kind = below(10);
      if (kind < 5) compute();
      if (kind == 5 || kind == 6) load();
      if (kind == 7) exchange();
      if (kind > 7) add_if();
    }
    text_ += fmt::format("mad.lo.u64 %l1, %i, 4, %a; st.global.u32 [%l1+{}], %sum; ret;",
                         4 * kTableWords);
  }

  static constexpr uint32_t kCount = 77;
  static uint32_t table_at(uint32_t index) { return index * 2654435761U >> 7; }

  const std::string& text() const { return text_; }
  const std::vector<uint32_t>& sums() const { return sums_; }
  const std::vector<bool>& words_read() const { return words_read_; }

 private:
  uint32_t below(size_t limit) { return static_cast<uint32_t>(random_() % limit); }
  /// The indices and the parameter come up often, since what follows from them is hoisted.
  uint32_t pick() {
    return below(below(2) == 0 ? values_.size() : std::min<size_t>(values_.size(), 6));
  }

  template <class Value>
  uint32_t define(const std::string& code, Value value) {
    const auto name = static_cast<uint32_t>(values_.size());
    text_ += fmt::format(fmt::runtime(code), fmt::format("%v{}", name));
    std::vector<uint32_t> fresh(sums_.size());
    for (uint32_t i = 0; i < fresh.size(); ++i) fresh[i] = value(i);
    values_.push_back(fresh);
    return name;
  }

  void accumulate(uint32_t name) {
    text_ += fmt::format("mad.lo.u32 %sum, %sum, 31, %v{};", name);
    for (uint32_t i = 0; i < sums_.size(); ++i) sums_[i] = sums_[i] * 31 + values_[name][i];
  }

  void compute() {
    const uint32_t a = pick();
    const uint32_t b = pick();
    const uint32_t number = below(7);
    switch (below(3)) {
      case 0:
        return accumulate(
            define(fmt::format("mad.lo.u32 {{}}, %v{}, {}, %v{};", a, number, b),
                   [&](uint32_t i) { return values_[a][i] * number + values_[b][i]; }));
      case 1:
        return accumulate(define(fmt::format("shr.u32 {{}}, %v{}, {};", a, number),
                                 [&](uint32_t i) { return values_[a][i] >> number; }));
      default:
        return accumulate(define(fmt::format("sub.u32 {{}}, %v{}, %v{};", a, b),
                                 [&](uint32_t i) { return values_[a][i] - values_[b][i]; }));
    }
  }

  void load() {
    const uint32_t from = pick();
    const uint32_t index = define(fmt::format("rem.u32 {{}}, %v{}, {};", from, kTableWords),
                                  [&](uint32_t i) { return values_[from][i] % kTableWords; });
    for (const uint32_t word : values_[index]) words_read_[word] = true;
    accumulate(
        define(fmt::format("mad.wide.u32 %l1, %v{}, 4, %a; ld.global.u32 {{}}, [%l1];", index),
               [&](uint32_t i) { return table_at(values_[index][i]); }));
  }

  void exchange() {
    const uint32_t given = pick();
    const uint32_t from = pick();
    const uint32_t index = define(fmt::format("rem.u32 {{}}, %v{}, {};", from, threads_),
                                  [&](uint32_t i) { return values_[from][i] % threads_; });
    const size_t address = serial_++;
    accumulate(define(
        fmt::format("mad.lo.u32 %at, %v0, 4, %r8; st.shared.u32 [%at], %v{0}; bar.sync 0;"
                    "mad.lo.u32 %w{1}, %v{2}, 4, %r8; ld.shared.u32 {{}}, [%w{1}]; bar.sync 0;",
                    given, address, index),
        [&](uint32_t i) { return values_[given][i - i % threads_ + values_[index][i]]; }));
  }

  void add_if() {
    const uint32_t tested = pick();
    const uint32_t added = pick();
    const uint32_t limit = values_[tested][below(sums_.size())];
    const size_t flag = serial_++;
    text_ += fmt::format("setp.lt.u32 %q{}, %v{}, {};", flag, tested, limit);
    text_ += below(2) == 0
                 ? fmt::format("@%q{} add.u32 %sum, %sum, %v{};", flag, added)
                 : fmt::format("@!%q{0} bra L{0}; add.u32 %sum, %sum, %v{1}; L{0}:", flag, added);
    for (uint32_t i = 0; i < sums_.size(); ++i)
      sums_[i] += values_[tested][i] < limit ? values_[added][i] : 0;
  }

  std::mt19937 random_;
  uint32_t threads_;
  std::string text_;
  size_t serial_ = 0;
  std::vector<std::vector<uint32_t>> values_;
  std::vector<uint32_t> sums_ = std::vector<uint32_t>(size_t{kGridBlocks} * threads_);
  std::vector<bool> words_read_ = std::vector<bool>(kTableWords);
};

/// Returns all counts of all operations.
std::vector<uint64_t> run_and_check(const RandomKernel& kernel, uint32_t threads, bool in_gangs) {
  KernelBench bench(kernel.text(), 4 * (kTableWords + kernel.sums().size()));
  if (!in_gangs) bench.forbid_gangs();
  auto* const words = bench.data<uint32_t>();
  for (uint32_t i = 0; i < kTableWords; ++i) words[i] = RandomKernel::table_at(i);
  const auto outcome = bench.launch(kGridBlocks, threads, RandomKernel::kCount, true, 1);
  CHECK(outcome.execution.faults.empty());
  CHECK(std::equal(kernel.sums().begin(), kernel.sums().end(), words + kTableWords));

  std::vector<bool> words_read(kTableWords);
  for (const vgpu::Use& use : outcome.uses) {
    for (const auto& [begin, end] : use.bytes.ranges()) {
      for (uint64_t at = begin; at < end && !use.writes(); at += 4)
        words_read.at((at - use.memory.address) / 4) = true;
    }
  }
  CHECK(words_read == kernel.words_read());

  std::vector<uint64_t> all;
  for (const vgpu::OpCounts& counts : outcome.execution.counts)
    all.insert(all.end(),
               {counts.executions, counts.idle_lanes, counts.splits, counts.global_requests,
                counts.sectors, counts.ideal_sectors, counts.cache_lines, counts.cache_passes,
                counts.shared_requests, counts.shared_passes, counts.bank_conflicts});
  return all;
}

/// The body runs in 64 blocks, with %r5 at a shared array, %r6 at the thread's word of it, and %p1
/// true in one late block only.
std::vector<trace::Fault> faults_of_late_block(const std::string& body) {
  return KernelBench(R"(.shared .align 4 .b8 s[2048]; mov.u32 %r5, s; mad.lo.u32 %r6, %r3, 4, %r5;
      mov.u32 %r7, %ctaid.x; setp.eq.u32 %p1, %r7, 50; st.shared.u32 [%r6], 0; bar.sync 0;)" +
                         body + "ret;",
                     64)
      .analyse(64, 256, 0)
      .faults;
}

bool late_block_races(const std::string& body) {
  const std::vector<trace::Fault> faults = faults_of_late_block(body);
  for (const trace::Fault& fault : faults) CHECK(fault.kind == trace::Fault::DataRace);
  return !faults.empty();
}

}  // namespace

TEST_CASE("random kernels give the right values, and the same counts in gangs as warp by warp") {
  const std::array<uint32_t, 5> shapes{256, 96, 1024, 200, 33};
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const uint32_t threads = shapes.at(seed % shapes.size());
    const RandomKernel kernel(seed, threads);
    CHECK(run_and_check(kernel, threads, true) == run_and_check(kernel, threads, false));
  }
}

TEST_CASE("a block that leaves the path of those before it is checked against all that it did") {
  const std::string store = "st.shared.u32 [%r6], %r3;";
  const std::string load_other = "xor.b32 %r8, %r6, 128; ld.shared.u32 %r4, [%r8];";
  CHECK_FALSE(late_block_races(store + "@%p1 ld.shared.u32 %r4, [%r6];"));
  CHECK(late_block_races(store + "xor.b32 %r8, %r6, 128; @%p1 ld.shared.u32 %r4, [%r8];"));
  CHECK(late_block_races(load_other + "@%p1 st.shared.u32 [%r6], %r3;"));
  CHECK(late_block_races(
      store + "selp.u32 %r8, 128, 0, %p1; xor.b32 %r8, %r6, %r8; ld.shared.u32 %r4, [%r8];"));
  CHECK(late_block_races(store + "@%p1 red.shared.add.u32 [%r5], 1;"));
}

TEST_CASE("a path that was clean behind a sync of the warp is not clean without it") {
  const auto exchange = [](const std::string& guard) {
    return "st.shared.u32 [%r6], %r3;" + guard +
           " bar.warp.sync -1; xor.b32 %r8, %r6, 4; ld.shared.u32 %r4, [%r8];";
  };
  CHECK_FALSE(late_block_races(exchange("")));
  CHECK(late_block_races(exchange("@!%p1")));
}

TEST_CASE("stores that agreed in earlier blocks race where their values differ") {
  CHECK_FALSE(late_block_races("st.shared.u32 [%r5], %r7;"));
  CHECK(late_block_races("selp.u32 %r4, %r3, 9, %p1; st.shared.u32 [%r5], %r4;"));
}

TEST_CASE("one warp of a gang that overruns is found") {
  const std::vector<trace::Fault> faults = faults_of_late_block(
      "selp.u32 %r8, 1028, 0, %p1; add.u32 %r8, %r6, %r8; st.shared.u32 [%r8], 1;");
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].kind == trace::Fault::OutOfBounds);
  CHECK(faults[0].count == 1);
}

TEST_CASE("a value that one path leaves unset is not hoisted") {
  KernelBench bench(R"(setp.lt.u32 %p1, %r3, 40; @%p1 bra USE; add.u32 %r4, %r3, 5;
      USE: add.u32 %r5, %r4, 1; mad.lo.u64 %l1, %i, 4, %a; st.global.u32 [%l1], %r5; ret;)",
                    4 * 640);
  const vgpu::Execution execution = bench.analyse(10, 64, 0, std::byte{0x7F});
  REQUIRE(execution.faults.size() == 1);
  CHECK(execution.faults[0].kind == trace::Fault::UninitializedRead);
  CHECK(bench.data<uint32_t>()[64 + 50] == 56);
  CHECK(bench.data<uint32_t>()[64 + 3] != 9);
}

}  // TEST_SUITE("gangs")
