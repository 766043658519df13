#include <doctest/doctest.h>

#include <algorithm>

#include "built_program.hpp"
#include "fixtures.hpp"
#include "marking/report/json.hpp"
#include "support/text.hpp"

TEST_SUITE("findings") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// Both sides of a race must be marked lines.
bool points_at_bug(const result::Finding& finding, const std::string& name) {
  const auto is_marked = [&](const std::string& line) {
    return contains(line, "// BUG") && contains(line, name);
  };
  return is_marked(finding.source) &&
         (finding.code != "data-race" || finding.other_source.empty() ||
          is_marked(finding.other_source));
}

/// `table` lies in the folder of its programs. Its fourth column may hold a part of the hint.
void expect_labels(const std::string& table, const std::vector<std::string>& compiler_options = {},
                   const std::string& files = "", const std::string& machine = "a40") {
  const fs::path data = (source_path("tests/data") / table).parent_path();
  std::map<std::string, BuiltProgram> programs;
  for (const std::vector<std::string>& row : read_table(source_path("tests/data") / table)) {
    const std::string& name = row[1];
    if (!files.empty() && !contains(files, row[0])) continue;
    const result::RunResult result =
        programs.try_emplace(row[0], data / row[0], machine, compiler_options)
            .first->second.run({name});
    CAPTURE(name);
    CHECK(result.not_run.empty());
    if (row[2] == "-") {
      CHECK(codes_of(result.findings) == "-");
      CHECK(result.exit_status == 0);
      continue;
    }
    for (const result::Finding& finding : result.findings) {
      CHECK(finding.code == row[2]);
      if (table.ends_with("hints.tsv")) CHECK(contains(finding.hint, row[3]));
    }
    CHECK(std::ranges::any_of(result.findings,
                              [&](const auto& finding) { return points_at_bug(finding, name); }));
  }
}

}  // namespace

TEST_CASE("each planted bug is found at its line, and each correct idiom raises nothing") {
  expect_labels("findings/expected.tsv");
}

TEST_CASE("long: so it is in whole algorithms") {
  expect_labels("findings_in_algorithms/expected.tsv");
}

TEST_CASE("early reads, undefined values, scopes and widths are found, with their own hints") {
  expect_labels("findings/hints.tsv");
}

TEST_CASE("the analyses see what the tensor cores load and store") {
  expect_labels("findings/tensor.tsv");
}

TEST_CASE("a fragment's place is given in bytes, since its words are not the array's elements") {
  const auto findings = BuiltProgram(source_path("tests/data/findings/tensor.cu"))
                            .run({"half_of_the_tile_staged"})
                            .findings;
  REQUIRE(!findings.empty());
  CHECK(contains(findings[0].message, "read byte 1280 of"));
}

TEST_CASE("they see libraries, textures, launches by kernels, clusters, bulk copies and wgmma") {
  expect_labels("findings/features.tsv", {}, "", "h200");
}

TEST_CASE("long: a debug build has the same findings") {
  expect_labels("findings/expected.tsv", {"-G"},
                "barriers.cu bounds.cu idioms_atomics.cu idioms_memory.cu");
}

TEST_CASE("a race gives the same report on every run; --fast gives the same times and no race") {
  const BuiltProgram program(source_path("tests/data/findings/global_races.cu"));
  const std::string name = "plain_sum_of_blocks";
  const result::RunResult first = program.run({name});
  REQUIRE(codes_of(first.findings) == "data-race");
  CHECK(report::to_json(program.run({name})) == report::to_json(first));
  const result::RunResult fast = program.run({name}, true);
  CHECK(fast.findings.empty());
  CHECK(fast.profiles == first.profiles);
}

TEST_CASE("ignored errors, leaks and unwritten copies are notes") {
  const Folder folder(Files{{"notes.cu", R"(__global__ void k(volatile int* x) {
  x[threadIdx.x] = threadIdx.x;
  x[32 + threadIdx.x] = x[31 - threadIdx.x];
}
int main() {
  int *x, host[100];
  cudaMalloc(&x, sizeof host);
  cudaSetDevice(1);
  k<<<1, 32>>>(x);
  cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
})"}});
  const result::RunResult result = BuiltProgram(folder.path() / "notes.cu").run();
  CHECK(result.status() == result::Status::Passed);
  REQUIRE(codes_of(result.notes) == "cuda-error+leak+lock-step+unwritten-copy");
  CHECK(result.notes[0].line == 8);
  CHECK(contains(result.notes[0].message, "went on all the same"));
  CHECK(contains(result.notes[1].message, "144 of the 400 bytes"));
  CHECK(result.notes[3].line == 7);
}

TEST_CASE("Thrust's bulk copies on an H100 give the right result and raise nothing") {
  const Folder folder(Files{{"transform.cu", R"(#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
#include <vector>
struct Axpy { __device__ int operator()(int x, int y) const { return 2 * x + y; } };
int main() {
  const int n = 100003;
  thrust::device_vector<int> x(n), y(n, 5);
  thrust::sequence(x.begin(), x.end());
  thrust::transform(x.begin(), x.end(), y.begin(), y.begin(), Axpy());
  std::vector<int> host(n);
  thrust::copy(y.begin(), y.end(), host.begin());
  for (int i = 0; i < n; ++i) if (host[i] != 2 * i + 5) return 1;
})"}});
  const result::RunResult result = BuiltProgram(folder.path() / "transform.cu", "h100").run();
  CHECK(result.status() == result::Status::Passed);
  CHECK(result.exit_status == 0);
}

}  // TEST_SUITE("findings")
