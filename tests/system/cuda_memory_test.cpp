#include <doctest/doctest.h>

#include <algorithm>

#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("cuda_memory") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const spec::Assignment& cuda_memory() {
  static const spec::Assignment assignment = spec::load_assignment("cuda-memory");
  return assignment;
}

}  // namespace

TEST_CASE("no wrong program keeps more than the slowest right one") {
  for (const spec::Part& part : cuda_memory().parts) {
    if (!part.program) continue;
    const auto price = [&](const char* code) { return part.program->deduction(code)->credits; };
    double slowest = 0;
    double conflicts = 0;
    for (const spec::Node& check : part.checks) {
      if (check.find("sectors")) slowest = std::max(slowest, price("uncoalesced"));
      if (check.find("traffic")) slowest = std::max(slowest, price("excess-traffic"));
      if (check.find("time")) slowest = std::max(slowest, price("too-slow"));
      if (check.find("bank_conflicts")) conflicts = price("bank-conflicts");
    }
    CHECK(slowest > 0);
    for (const char* code : {"some-sizes", "wrong-result", "data-race", "out-of-bounds",
                             "misaligned", "barrier-divergence", "crashed", "timeout"})
      CHECK(price(code) >= slowest + conflicts);
  }
}

TEST_CASE("data in managed memory goes to review, as the host could add it up unseen") {
  const Folder folder(Files{{"reduce.cu", R"(
__global__ void copy(const float* in, float* out, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) out[i] = in[i];
}
void reduce(const float* in, float* sum, int n) {
  float *values, total = 0;
  cudaMallocManaged(&values, n * sizeof(float));
  copy<<<n / 256 + 1, 256>>>(in, values, n);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; ++i) total += values[i];
  cudaMemcpy(sum, &total, sizeof total, cudaMemcpyHostToDevice);
})"}});
  const result::Part part = mark_part("6", folder.path(), true, cuda_memory());
  CHECK(codes_of(part.findings) == "-");
  CHECK(codes_of(part.reviews) == "work-on-host");
}

TEST_CASE("the students' own drivers tell right from wrong") {
  const Folder work;
  const fs::path folder = work.path() / "work";
  REQUIRE(test::warpmark({"init", "cuda-memory", folder}).status == 0);
  CHECK(contains(test::warpmark({"run", folder / "try/try_scan.cu", "--", "100"}).output,
                 "Wrong: out["));
  write_file(folder / "matmul.cu", read_file(source_path("reference/cuda-memory/matmul.cu")));
  const Command run = test::warpmark({"run", folder / "try/try_matmul.cu", "--", "19", "35", "22"});
  CHECK(run.output == "Right.\n");
  CHECK(run.status == 0);
}

}  // TEST_SUITE("cuda_memory")
