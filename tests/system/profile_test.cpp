#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("profile") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const std::string kTranspose = R"(#include <cstdlib>
__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[32][33];
  tile[threadIdx.y][threadIdx.x] = 2 * in[(blockIdx.y * 32 + threadIdx.y) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 32 + threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
int main(int, char** argv) {
  int n = atoi(argv[1]);
  float *in, *out;
  cudaMalloc(&in, 4 * n * n);
  cudaMalloc(&out, 4 * n * n);
  cudaMemset(in, 0, 4 * n * n);
  transpose<<<dim3(n / 32, n / 32), dim3(32, 32)>>>(in, out, n);
}
)";
const std::string kUnpadded = edited(kTranspose, "[33]", "[32]");
const std::string kScattered =
    edited(kTranspose,
           "threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]",
           "threadIdx.x) * n + blockIdx.y * 32 + threadIdx.y] = tile[threadIdx.y][threadIdx.x]");

const std::string kPart = R"(id: "1"
title: A transpose
credits: 20
program:
  machine: card
  arguments: [n]
  limits: {cpu_time: 5 s, instructions: 1e8}
  cases:
    - {name: square, arguments: {n: 512}}
  deductions:
    build-failed: {credits: 20, meaning: m, hint: h}
    missing-file: {credits: 20, meaning: m, hint: h}
    no-kernel: {credits: 20, meaning: m, hint: h}
    data-race: {credits: 6, meaning: m, hint: h}
    uncoalesced: {credits: 5, meaning: m, hint: h}
    bank-conflicts: {credits: 4, meaning: m, hint: h}
    excess-traffic: {credits: 3, meaning: m, hint: h}
    too-slow: {credits: 2, meaning: m, hint: h}
checks:
  - {kind: safe-kernels, codes: [data-race]}
  - {kind: kernel-profile, sectors: 1.25, bank_conflicts: 0, traffic: 1.25, time: 1.5}
)";

Files course_with(const std::string& part) {
  return {{"specs/tiles/assignment.yaml",
           "format: 1\nname: tiles\ntitle: Tiles\nanswers: answers.yaml\ntolerance: 1 "
           "%\nleast_digits: 2\n"
           "machines: {card: a40}\nparts: [1.yaml]\n"},
          {"specs/tiles/1.yaml", part},
          {"reference/tiles/transpose.cu", kTranspose}};
}

result::Part marks_for(const std::string& source) {
  const Folder course(course_with(kPart));
  return mark_part("1", Folder(Files{{"t.cu", source}}).path(), true,
                   spec::load_assignment(course.path() / "specs/tiles"));
}

}  // namespace

TEST_CASE("the profile names the line, in the terminal, in JSON and on the page") {
  const Folder folder(Files{{"t.cu", kUnpadded}});
  const Command run =
      test::warpmark({"run", folder.path() / "t.cu", "--json", folder.path() / "r.json", "--html",
                      folder.path() / "r.html", "--", "2048"});
  CHECK(run.status == 0);
  CHECK(contains(run.errors, "Bound by DRAM"));
  CHECK(contains(run.errors, "t.cu:6: Bank conflicts add 31 passes"));

  const auto launch = nlohmann::json::parse(read_file(folder.path() / "r.json"))["launches"][0];
  constexpr int kWarps = 2048 * 2048 / 32;
  CHECK(launch["shared_bank_conflicts"] == 31 * kWarps);
  CHECK(launch["global_store_ideal_sectors"] == 4 * kWarps);
  CHECK(launch["occupancy"].get<double>() == doctest::Approx(1024.0 / 1536));
  CHECK(launch["occupancy_limit"] == "threads");
  for (const auto& line : launch["lines"])
    CHECK(line["global_load_sectors"] == (line["line"] == 4 ? 4 * kWarps : 0));

  pugi::xml_document page;
  REQUIRE(page.load_file((folder.path() / "r.html").c_str()));
  CHECK(page.select_nodes("//svg[@aria-label='Roofline']/circle").size() == 1);
  CHECK(page.select_nodes("//svg[@aria-label=\"One warp's load at t.cu:6\"]/line").size() == 32);
  CHECK(page.select_nodes("//td[@class='wasteful']").size() == 1);
}

TEST_CASE("NVTX ranges are in the report, in JSON and on the page") {
  const Folder folder(Files{{"ranges.cu", R"(#include <nvtx3/nvToolsExt.h>
__global__ void nap() { __nanosleep(100000); }
int main() {
  nvtxRangePushA("all <steps>");
  for (int i = 0; i < 2; ++i) {
    nvtxRangePushA("step");
    nap<<<1, 1>>>();
    cudaDeviceSynchronize();
    nvtxRangePop();
  }
  nvtxRangePop();
})"}});
  const fs::path json = folder.path() / "run.json";
  const fs::path page = folder.path() / "run.html";
  const Command run =
      test::warpmark({"run", folder.path() / "ranges.cu", "--json", json, "--html", page});
  CHECK(contains(run.errors, "all <steps>"));
  CHECK(contains(read_file(page), "all &lt;steps&gt;"));
  const nlohmann::json ranges = nlohmann::json::parse(read_file(json))["ranges"];
  REQUIRE(ranges.size() == 2);
  CHECK(ranges[1]["name"] == "step");
  CHECK(ranges[1]["count"] == 2);
  CHECK(1e6 * ranges[1]["device_seconds"].get<double>() == doctest::Approx(200).epsilon(0.05));
}

TEST_CASE("a spec marks counters and time, and each cause once") {
  const std::string launch = "transpose<<<dim3(n / 32, n / 32), dim3(32, 32)>>>(in, out, n);";
  CHECK(verdict_of(
            marks_for(edited(kTranspose, launch, "for (int i = 0; i < 3; ++i) " + launch))) == "-");
  CHECK(verdict_of(marks_for(edited(kTranspose, launch, ""))) == "no-kernel");
  CHECK(verdict_of(marks_for(kUnpadded)) == "bank-conflicts");
  CHECK(verdict_of(
            marks_for(edited(kTranspose, launch, launch + edited(launch, "in, out", "out, in")))) ==
        "excess-traffic");
  CHECK(verdict_of(marks_for(edited(kTranspose, "__syncthreads();",
                                    "for (int i = 0; i < n / 4; ++i) __syncthreads();"))) ==
        "too-slow");

  const result::Part scattered = marks_for(kScattered);
  REQUIRE(verdict_of(scattered) == "uncoalesced");
  CHECK(scattered.findings[0].line == 6);
  CHECK(codes_of(scattered.notes) == "excess-traffic+too-slow");
  CHECK(scattered.score() == 15);

  const result::Part racy = marks_for(edited(kTranspose, "__syncthreads();", ""));
  REQUIRE(verdict_of(racy) == "data-race");
  CHECK(racy.findings[0].line + racy.findings[0].other_line == 4 + 6);
}

TEST_CASE("a mistake in these checks is named") {
  const auto error_of = [](const std::string& from, const std::string& to) {
    const Folder course(course_with(edited(kPart, from, to)));
    return test::warpmark({"check", course.path() / "specs/tiles", Folder().string()}).errors;
  };
  CHECK(contains(error_of("[data-race]", "[datarace]"), "data-race"));
  CHECK(contains(error_of("time: 1.5", "time: 0.5"), "below 1"));
  CHECK(contains(error_of("time: 1.5", "case: squares"), "no case 'squares'"));
  CHECK(contains(error_of("    too-slow:", "    slow:"), "'too-slow'"));
  CHECK(contains(error_of("safe-kernels, codes: [data-race]", "clean-run"), "needs a `workload`"));
}

}  // TEST_SUITE("profile")
