#include <doctest/doctest.h>

#include <cmath>
#include <cstdlib>

#include "fixtures.hpp"
#include "gpu/vgpu/model/timeline.hpp"
#include "kernel_bench.hpp"
#include "measured_launches.hpp"
#include "support/text.hpp"

TEST_SUITE("timing") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// The largest launches add nothing but time and memory; `./dev bench timing` runs them too.
uint64_t most_elements() { return std::getenv("WARPMARK_ALL_SIZES") ? UINT64_MAX : 50'000'000; }

void expect_errors(const std::string& table, double median, double worst) {
  const vgpu::Gpu gpu = bundled_gpu(split(table, '-').front());
  std::vector<double> errors;
  for (const MeasuredLaunch& launch : measured_launches(table, most_elements()))
    errors.push_back(std::abs(modelled_seconds(gpu, launch.work) / launch.seconds - 1));
  expect_spread(table, errors, median, worst);
}

}  // namespace

TEST_CASE("the model follows an H100") { expect_errors("h100", 0.05, 0.25); }

TEST_CASE("the same model follows the published tables of an A40") {
  expect_errors("a40-dram", 0.05, 0.25);
  expect_errors("a40-l2", 0.05, 0.25);
  expect_errors("a40-sizes", 0.05, 0.25);
}

TEST_CASE("and those of an A100") {
  expect_errors("a100-blocks", 0.05, 0.25);
  expect_errors("a100-sizes", 0.05, 0.25);
}

TEST_CASE("a kernel's sleep takes its time") {
  KernelBench bench("nanosleep.u32 300000; nanosleep.u32 200000;", 8);
  const vgpu::Execution execution = bench.run(1, 32, 0);
  CHECK(modelled_seconds(bundled_gpu("a40"), {bench.grid(), execution}) * 1e6 ==
        doctest::Approx(500).epsilon(0.01));
}

TEST_CASE("streams overlap, and the default stream waits for the blocking ones") {
  using vgpu::Timeline;
  Timeline timeline;
  const uint64_t blocking = timeline.create_stream(true);
  const uint64_t independent = timeline.create_stream(false);
  CHECK(timeline.enqueue(blocking, Timeline::Compute, 5).end == 5);
  CHECK(timeline.enqueue(independent, Timeline::Upload, 9).start == 0);
  CHECK(timeline.enqueue(Timeline::kDefaultStream, Timeline::Download, 1).start == 5);
  CHECK(timeline.enqueue(blocking, Timeline::Upload, 1).start == 9);
  CHECK(timeline.stream_done(independent) == 9);
  CHECK(timeline.device_done() == 10);
  CHECK(timeline.now() == 0);
}

}  // TEST_SUITE("timing")
