#include <doctest/doctest.h>

#include "fixtures.hpp"

TEST_SUITE("benchmark_styles") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

using Edits = std::vector<std::pair<std::string, std::string>>;

const std::string kParameters = "double* values, size_t size";
const std::string kUpdate = "values[i] *= 2.0;";
const std::string kAllocation = "check(cudaMalloc(&device, bytes), \"allocating on the device\");";
const std::string kLaunch = "scale<<<blocks, threads>>>(device, size);";
const std::string kDownload = "cudaMemcpy(host, device,";

std::string verdict_with(const Edits& edits, const Edits& more = {}) {
  std::string source = edited(reference_file("scale.cu"), "scale<<<1, 1>>>(device, 0);", "");
  for (const Edits& list : {edits, more}) {
    for (const auto& [from, to] : list) source = edited(source, from, to);
  }
  return verdict_of(mark_files("4", {{"scale.cu", source}}));
}

}  // namespace

TEST_CASE("the array may start within its allocation") {
  const Edits guarded{{kAllocation, "cudaMalloc(&device, bytes + 512); device += 32;"},
                      {"cudaFree(device)", "cudaFree(device - 32)"}};
  CHECK(verdict_with(guarded) == "-");
  CHECK(verdict_with(guarded, {{kUpdate, kUpdate + "break;"}}) == "no-grid-stride");
  CHECK(verdict_with(guarded, {{kDownload, "cudaMemcpy(host, device - 1,"}}) == "wrong-result");
}

TEST_CASE("input and output in one allocation go to review") {
  CHECK(verdict_with({{kAllocation, "cudaMalloc(&device, 2 * bytes);"},
                      {kUpdate, "values[size + i] = 2 * values[i];"},
                      {kDownload, "cudaMemcpy(host, device + size,"}}) == "- review:wrong-result");
}

TEST_CASE("work that is left to cuBLAS goes to review") {
  const std::string verdict = verdict_with(
      {{"__global__", "#include <cublas_v2.h>\n__global__"},
       {kAllocation, kAllocation + "cublasHandle_t handle; cublasCreate(&handle); double two = 2;"},
       {kLaunch, "cublasDscal(handle, size, &two, device, 1);"}});
  CHECK(verdict == "- review:launch-config-ignored+wrong-result");
}

TEST_CASE("an argument that changes nothing does not hide a repetition") {
  const Edits reversible{{kParameters, kParameters + ", int turn"},
                         {kUpdate, "values[turn % 2 ? size - 1 - i : i] *= 2;"}};
  const std::string launch = "scale<<<blocks, threads>>>(device, size, i);";
  CHECK(verdict_with(reversible, {{kLaunch, launch}}) == "-");
  CHECK(verdict_with(reversible, {{kLaunch, "{" + launch + launch + "}"}}) == "repetitions-wrong");
}

TEST_CASE("a launch for the odd last element may be all that a tiny array gets") {
  CHECK(verdict_with({{kLaunch, R"({
          scale<<<blocks, threads>>>(device, size / 2 * 2);
          if (size % 2) scale<<<1, 1>>>(device + size - 1, 1);
        })"}}) == "-");
}

TEST_CASE("doubles that are multiplied as floats are a matter of precision") {
  CHECK(verdict_with({{kUpdate, "values[i] = float(values[i]) * 2.F;"}}) == "wrong-precision");
}

TEST_CASE("a wrong index is one mistake, though it also leaves elements out") {
  CHECK(verdict_with({{"size_t{blockIdx.x} * blockDim.x +", "blockIdx.x +"}}) == "wrong-result");
  CHECK(verdict_with({{kUpdate, "values[i % stride] *= 2;"}}) == "wrong-result");
}

TEST_CASE("a wait for a callback's flag goes to review") {
  CHECK(verdict_with({{"work();\n  check(cudaDeviceSynchronize(), \"waiting\");", R"(work();
        static volatile bool is_done;
        is_done = false;
        cudaLaunchHostFunc(nullptr, [](void*) { is_done = true; }, nullptr);
        while (!is_done) {})"}}) == "- review:timer-not-synchronized");
}

}  // TEST_SUITE("benchmark_styles")
