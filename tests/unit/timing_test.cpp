#include <doctest/doctest.h>

#include <algorithm>

#include "fixtures.hpp"
#include "kernel_bench.hpp"
#include "support/text.hpp"
#include "vgpu/model/timeline.hpp"

using namespace warpmark;
using namespace warpmark::test;

TEST_SUITE_BEGIN("timing");

namespace {

/// Of the doubling kernel, in GB/s.
double bandwidth(const vgpu::Gpu& gpu, uint64_t size, uint32_t blocks, uint32_t threads) {
  KernelBench bench(doubling_loop(), size * 8);
  const vgpu::Execution execution = bench.run(blocks, threads, size, 2);
  return 16e-9 * static_cast<double>(size) / bench.seconds_on(gpu, execution);
}

doctest::Approx within(double share, double value) {
  return doctest::Approx(value).epsilon(share).scale(0);
}

}  // namespace

TEST_CASE("the A40 has a rounded knee and a plateau, as measured") {
  const vgpu::Gpu a40 = bundled_gpu("a40");
  // The scale kernel of RRZE-HPC/gpu-benches, by threads in each of 168 blocks.
  const std::map<uint32_t, double> measured{{16, 78},   {32, 150},  {64, 291},  {96, 408},
                                            {128, 515}, {160, 576}, {192, 614}, {256, 644},
                                            {320, 659}, {512, 657}, {768, 653}};
  for (const auto& point : measured) {
    CAPTURE(point.first);
    CHECK(bandwidth(a40, 32'000'000, 168, point.first) == within(0.06, point.second));
  }
}

TEST_CASE("small sizes are bound by the launch, and L2 gives a peak") {
  const vgpu::Gpu a40 = bundled_gpu("a40");
  CHECK(bandwidth(a40, 4096, 16, 256) == within(0.05, 32));
  CHECK(bandwidth(a40, 33'317, 131, 256) == within(0.05, 257));
  CHECK(bandwidth(a40, 271'378, 1061, 256) == within(0.1, 1305));
  CHECK(bandwidth(a40, 8'951'838, 1344, 256) == within(0.05, 625));
}

TEST_CASE("the same model follows an H100") {
  const vgpu::Gpu h100 = bundled_gpu("h100");
  std::vector<double> errors;
  for (const std::string& line :
       split(trim(read_file(source_path("tests/data/h100-scale.csv"))), '\n')) {
    const std::vector<std::string> row = split(line, ',');
    if (row[0] != "kernel" || std::stod(row[1]) > 5e7 || std::stoi(row[4]) < 8) continue;
    errors.push_back(std::abs(std::stod(row[6]) / bandwidth(h100, std::stoull(row[1]),
                                                            std::stoi(row[3]), std::stoi(row[4])) -
                              1));
  }
  std::ranges::sort(errors);
  MESSAGE("launches ", errors.size(), ", median error ", errors[errors.size() / 2], ", worst ",
          errors.back());
  CHECK(errors[errors.size() / 2] <= 0.05);
  CHECK(errors.back() <= 0.25);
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
