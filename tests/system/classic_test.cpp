#include <doctest/doctest.h>

#include <fmt/format.h>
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

struct Step {
  std::string name;
  /// This is the modelled time, divided by the measured one.
  double ratio = 0;
};

/// Shorter times than `least_seconds` say more about the host than about the card.
std::vector<Step> compare_with_h200(const std::vector<std::string>& programs,
                                    double least_seconds = 0) {
  std::vector<Step> steps;
  for (const std::string& name : programs) {
    const result::RunResult result =
        BuiltProgram(source_path("tests/data/classic/" + name + ".cu"), "h200").run({"once"}, true);
    const auto rows = read_table(source_path("tests/data/classic/" + name + ".csv"));
    REQUIRE(result.launches.size() == rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      const double measured = std::stod(rows[i][1]);
      if (measured >= least_seconds)
        steps.push_back(
            {rows[i][0], result.profiles[result.launches[i].profile].seconds / measured});
    }
  }
  return steps;
}

std::vector<double> errors_of(const std::vector<Step>& steps) {
  std::vector<double> errors;
  for (const Step& step : steps) {
    errors.push_back(std::abs(step.ratio - 1));
    if (errors.back() > 0.25)
      MESSAGE(fmt::format("{}: {:.2f} times the card's time", step.name, step.ratio));
  }
  return errors;
}

/// Counts the pairs of steps of one ladder whose speed-up is off by more than 1.5 times.
int wrong_speedups(const std::vector<Step>& steps) {
  int pairs = 0;
  int wrong = 0;
  for (auto one = steps.begin(); one != steps.end(); ++one) {
    for (auto other = steps.begin(); other != one; ++other) {
      if (split(one->name, '/')[0] != split(other->name, '/')[0]) continue;
      ++pairs;
      wrong += std::max(one->ratio / other->ratio, other->ratio / one->ratio) > 1.5 ? 1 : 0;
    }
  }
  MESSAGE(fmt::format("{} of {} speed-ups are off by more than 1.5 times", wrong, pairs));
  return wrong;
}

}  // namespace

TEST_CASE("micro-benchmarks have Nsight Compute's counters and an H100's times") {
  expect_spread("calibration", compare_with_h100("calibration"), 0.1, 1);
}

TEST_CASE("so have classic kernels, to which nothing was fitted") {
  expect_spread("held out", compare_with_h100("held_out"), 0.12, 0.4);
}

TEST_CASE("so have matrix products on tensor cores") {
  expect_spread("tensor cores", compare_with_h100("tensor"), 0.12, 0.25);
}

TEST_CASE("the ladders to which the model was fitted have an H200's times") {
  const std::vector<Step> steps =
      compare_with_h200({"products", "reductions", "blurs", "tensor_cores"});
  expect_spread("fitted ladders", errors_of(steps), 0.08, 0.4);
  CHECK(wrong_speedups(steps) <= 18);
}

TEST_CASE("so have the ladders of other labs") {
  const std::vector<Step> steps = compare_with_h200({"other_labs", "further_labs"});
  expect_spread("other labs", errors_of(steps), 0.12, 0.4);
  CHECK(wrong_speedups(steps) <= 3);
}

TEST_CASE("so have ladders by writers who did not know the model") {
  const std::vector<Step> course = compare_with_h200({"course_labs"});
  expect_spread("course labs", errors_of(course), 0.12, 0.4);
  CHECK(wrong_speedups(course) == 0);
  const std::vector<Step> unseen = compare_with_h200({"unseen_labs"});
  expect_spread("unseen labs", errors_of(unseen), 0.12, 0.42);
  CHECK(wrong_speedups(unseen) <= 3);
}

TEST_CASE("so have single units, launches by kernels, and libraries") {
  expect_spread("units", errors_of(compare_with_h200({"units"})), 0.05, 0.85);
  expect_spread("children", errors_of(compare_with_h200({"children"}, 10e-6)), 0.2, 0.4);
  std::vector<Step> calls = compare_with_h200({"libraries"}, 20e-6);
  // These two wait for their result on the host.
  std::erase_if(calls, [](const Step& step) {
    return step.name.ends_with("dot") || step.name.ends_with("nrm2");
  });
  expect_spread("libraries", errors_of(calls), 0.12, 0.55);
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
