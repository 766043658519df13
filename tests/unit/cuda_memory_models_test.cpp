#include <doctest/doctest.h>
#include <fmt/format.h>

#include "gpu/protocol/protocol.hpp"
#include "kernel_bench.hpp"
#include "marking/spec/machine_file.hpp"
#include "models/cuda_memory.hpp"

TEST_SUITE("cuda_memory_models") {

using namespace warpmark;
using namespace warpmark::models;

namespace {

constexpr Quantity kFloat{4, kBytes};

Quantity number(double value) { return {value}; }

/// Lane i's index is (i % width) * across + (i / width) * down + shift.
struct Pattern {
  int width;
  int across;
  int down;
  int shift = 0;

  List indices() const {
    const Numbers xs = numbers_of(x_of_lanes(number(width)).value);
    const Numbers ys = numbers_of(y_of_lanes(number(width)).value);
    Numbers all;
    for (size_t i = 0; i < xs.size(); ++i) all.push_back(xs[i] * across + ys[i] * down + shift);
    return list_of(all);
  }

  /// Leaves the offset in bytes in %l1.
  std::string ptx() const {
    return fmt::format(
        "rem.u32 %r4, %r3, {0}; div.u32 %r5, %r3, {0}; mad.lo.u32 %r4, %r4, {1}, {3};"
        "mad.lo.u32 %r4, %r5, {2}, %r4; mul.wide.u32 %l1, %r4, 4;",
        width, across, down, shift);
  }
};

vgpu::OpCounts counted(const std::string& body, uint32_t blocks, uint32_t threads) {
  test::KernelBench bench(body + "ret;", 1 << 18);
  const vgpu::Execution execution = bench.run(blocks, threads, 0);
  REQUIRE(execution.faults.empty());
  vgpu::OpCounts total;
  for (const vgpu::OpCounts& counts : execution.counts) total.add(counts);
  return total;
}

}  // namespace

TEST_CASE("sectors and passes are those that the virtual GPU counts") {
  std::vector<Pattern> patterns;
  for (int step = 0; step <= 33; ++step) {
    patterns.insert(patterns.end(), {{32, step, 0}, {32, 1, 0, step}, {16, step, 1}});
  }
  for (const int width : {2, 4, 8, 16})
    patterns.insert(patterns.end(), {{width, 1024, 1}, {width, 1, 1024}, {width, 0, 1}});
  for (const Pattern& pattern : patterns) {
    CAPTURE(pattern.ptx());
    const vgpu::OpCounts counts =
        counted(".shared .align 4 .b8 s[8192];" + pattern.ptx() +
                    "add.u64 %l2, %a, %l1; st.global.u32 [%l2], %r1;" +
                    (std::max(pattern.across, pattern.down) < 1024
                         ? "mov.u64 %l3, s; add.u64 %l3, %l3, %l1; ld.shared.u32 %r6, [%l3];"
                         : ""),
                1, 32);
    CHECK(sectors_touched(pattern.indices(), kFloat).value.value == counts.sectors);
    if (counts.shared_requests > 0)
      CHECK(bank_passes(pattern.indices()).value.value == counts.shared_passes);
  }
}

TEST_CASE("sectors and banks by hand") {
  CHECK(sectors_touched(Pattern{32, 1, 0, 1}.indices(), {8, kBytes}).value.value == 9);
  CHECK(sectors_touched(list_of({2}), {12, kBytes}).value.value == 2);
  CHECK(bank_passes(Pattern{32, 32, 0}.indices()).value.value == 32);
  CHECK(bank_passes(Pattern{32, 33, 0}.indices()).value.value == 1);
  CHECK(bank_passes(Pattern{16, 17, 1}.indices()).value.value == 2);
  CHECK(numbers_of(banks_of(list_of({0, 31, 32, 70})).value) == Numbers{0, 31, 0, 6});
  CHECK_THROWS_AS(bank_passes(list_of({0.5})), ModelError);
  CHECK_THROWS_AS(sectors_touched(list_of(Numbers(33, 0)), kFloat), ModelError);
}

TEST_CASE("the warps that diverge at an image's edges are those that the virtual GPU splits") {
  for (const auto& [width, height, x, y] : std::vector<std::array<int, 4>>{
           {43, 29, 8, 12}, {43, 29, 16, 24}, {48, 29, 16, 16}, {43, 32, 32, 8}, {5, 3, 12, 5}}) {
    const int across = (width + x - 1) / x;
    const std::string guard = fmt::format(
        "mov.u32 %r1, %ctaid.x; rem.u32 %r4, %r1, {4}; rem.u32 %r5, %r3, {2};"
        "mad.lo.u32 %r4, %r4, {2}, %r5; div.u32 %r6, %r1, {4}; div.u32 %r5, %r3, {2};"
        "mad.lo.u32 %r6, %r6, {3}, %r5; setp.ge.u32 %p1, %r4, {0}; setp.ge.u32 %p2, %r6, {1};"
        "or.pred %p1, %p1, %p2; @%p1 bra DONE; st.global.u32 [%a], %r2; DONE:",
        width, height, x, y, across);
    CHECK(divergent_warps(number(width), number(height), number(x), number(y)).value.value ==
          counted(guard, across * ((height + y - 1) / y), x * y).splits);
  }
  // The example of a 76 x 62 image: 31 warps at the right, and the bottom cuts none.
  CHECK(divergent_warps(number(76), number(62), number(16), number(16)).value.value == 31);
}

TEST_CASE("occupancy is what the virtual GPU allows") {
  const Machine card = spec::load_machine(spec::find_machine("a40", {}));
  const vgpu::Gpu gpu = test::bundled_gpu("a40");
  for (const int threads : {128, 256, 384}) {
    for (int registers = 24; registers <= 128; registers += 8) {
      for (int shared = 0; shared <= 48 * 1024; shared += 1024) {
        const double blocks = std::min(
            {blocks_within_threads(card, number(threads)).value.value,
             blocks_within_registers(number(protocol::kRegistersPerSm), number(threads),
                                     number(registers))
                 .value.value,
             blocks_within_shared(card, {1.0 * shared, kBytes}, {1024, kBytes}).value.value});
        REQUIRE(blocks == gpu.blocks_per_sm(threads, shared, registers));
      }
    }
  }
  CHECK(occupancy(card, number(256), number(3)).value.value == 0.5);
  CHECK(occupancy(card, number(33), number(24)).value.value == doctest::Approx(16 * 2 / 48.0));
}

TEST_CASE("the roofline has two roofs") {
  const Quantity peak{10e12, kFlopRate};
  const Quantity bandwidth{500e9, kBandwidth};
  const auto rate = [&](double tile) {
    return roofline(tiled_product_intensity(number(tile), kFloat).value, peak, bandwidth).value;
  };
  CHECK(value_as(rate(1), kFlopRate) == 125e9);
  CHECK(value_as(rate(32), kFlopRate) == 4e12);
  CHECK(value_as(rate(128), kFlopRate) == 10e12);
  CHECK_THROWS_AS(roofline(number(4), peak, bandwidth), ModelError);
}

}  // TEST_SUITE("cuda_memory_models")
