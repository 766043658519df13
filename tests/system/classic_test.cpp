#include <doctest/doctest.h>

#include <cmath>

#include "built_program.hpp"
#include "fixtures.hpp"
#include "measured_launches.hpp"
#include "support/text.hpp"

TEST_SUITE("classic") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// Checks the counters, and returns the errors of the times.
std::vector<double> compare_with_h100(const std::string& name) {
  const result::RunResult result =
      BuiltProgram(source_path("tests/data/classic/" + name + ".cu"), "h100").run({"once"}, true);
  const auto rows = read_table(source_path("tests/data/classic/" + name + ".csv"));
  REQUIRE(result.launches.size() == rows.size());
  std::vector<double> errors;
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::vector<std::string>& row = rows[i];
    const trace::Profile& profile = result.profiles[result.launches[i].profile];
    const trace::Counters& counters = profile.counters;
    CAPTURE(row[0]);
    CHECK(counters.loads.sectors == std::stoull(row[2]));
    CHECK(counters.stores.sectors == std::stoull(row[3]));
    // The hardware also counts atomics that wait for one address, and some noise.
    const uint64_t measured = std::stoull(row[4]);
    const uint64_t noise = name == "calibration" ? 0 : 50'000;
    CHECK(counters.bank_conflicts <= measured);
    if (row[0] != "shared_atomic_one") CHECK(counters.bank_conflicts + noise >= measured);
    errors.push_back(std::abs(profile.seconds / std::stod(row[1]) - 1));
  }
  return errors;
}

}  // namespace

TEST_CASE("micro-benchmarks have Nsight Compute's counters and an H100's times") {
  expect_spread("calibration", compare_with_h100("calibration"), 0.1, 1);
}

TEST_CASE("so have classic kernels, to which nothing was fitted") {
  expect_spread("held out", compare_with_h100("held_out"), 0.25, 1);
}

TEST_CASE("so have matrix products on tensor cores") {
  expect_spread("tensor cores", compare_with_h100("tensor"), 0.3, 0.45);
}

TEST_CASE("each block shape of a 2-D kernel has Nsight Compute's sectors") {
  const Folder folder(Files{{"shapes.cu", R"(#include <cstdlib>
constexpr int n = 4096;
__global__ void update(float* a, const float* b, const float* factor) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  a[row * n + column] += factor[row] * b[row * n + column];
}
int main(int argc, char** argv) {
  float *a, *b, *factor;
  for (float** array : {&a, &b, &factor}) cudaMalloc(array, 4 * n * n);
  for (int i = 1; i < argc; i += 2) {
    dim3 block(atoi(argv[i]), atoi(argv[i + 1]));
    update<<<dim3(n / block.x, n / block.y), block>>>(a, b, factor);
  }
})"}});
  const auto rows = read_table(source_path("tests/data/h100-block-shapes.csv"));
  std::vector<std::string> shapes;
  for (const auto& row : rows) shapes.insert(shapes.end(), {row[0], row[1]});
  const result::RunResult result =
      BuiltProgram(folder.path() / "shapes.cu", "h100").run(shapes, true);
  REQUIRE(result.launches.size() == rows.size());
  for (size_t i = 0; i < rows.size(); ++i)
    CHECK(result.profiles[result.launches[i].profile].counters.loads.sectors ==
          std::stoull(rows[i][2]));
}

}  // TEST_SUITE("classic")
