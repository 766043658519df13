#include <doctest/doctest.h>

#include <algorithm>

#include "built_program.hpp"
#include "fixtures.hpp"
#include "marking/report/json.hpp"
#include "support/text.hpp"

TEST_SUITE("streams") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const fs::path& stream_cases() {
  static const fs::path folder = source_path("tests/data/findings_in_streams");
  return folder;
}

/// The cases share their header with those of the kernels' findings.
const Folder& stream_sources() {
  static const Folder folder(
      Files{{"waits.cu", edited(read_file(stream_cases() / "waits.cu"), "../findings/", "")},
            {"cases.cuh", read_file(source_path("tests/data/findings/cases.cuh"))}});
  return folder;
}

const BuiltProgram& waits() {
  static const BuiltProgram program(stream_sources().path() / "waits.cu");
  return program;
}

const Folder& host_sources() {
  static const Folder folder(Files{{"host.cu", R"(#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
__global__ void spin(unsigned* a, int n) { unsigned v = 1; while (n--) v = v * v + 1; *a = v; }
__global__ void __launch_bounds__(64) narrow() {}

double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }
void compute() { for (volatile int i = 0; i < 20000000; i = i + 1) {} }
int main(int, char** argv) {
  const std::string what = argv[1];
  unsigned* a; cudaMalloc(&a, 100000);
  cudaEvent_t first, second; cudaEventCreate(&first); cudaEventCreate(&second);
  float ms = 0;
  if (what == "limits") {
    spin<<<dim3(1, 70000), 1>>>(a, 1);
    spin<<<0, 1>>>(a, 1);
    spin<<<1, dim3(64, 32)>>>(a, 1);
    narrow<<<1, 128>>>();
    spin<<<1, 1, 50000>>>(a, 1);
  } else if (what == "early" || what == "awaited") {
    now();
    spin<<<1, 1>>>(a, 100);
    if (what == "awaited") cudaMemcpy(&ms, a, 4, cudaMemcpyDefault);
    now();
  } else if (what == "upload") {
    cudaStream_t own; cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
    std::vector<char> host(100000);
    cudaMemcpy(a, host.data(), atoi(argv[2]), cudaMemcpyDefault);
    cudaMemsetAsync(a, 0, 4, own);
  } else {
    const double start = now();
    cudaEventRecord(first);
    for (int i = 0; what == "device" && i < 50; ++i) spin<<<1, 1>>>(a, 2000);
    compute();
    cudaEventRecord(second);
    cudaEventSynchronize(second);
    cudaEventElapsedTime(&ms, first, second);
    FILE* file = fopen("times", "w");
    fprintf(file, "%.9f %.9f", ms * 1e-3, now() - start);
    fclose(file);
  }
  cudaFree(a);
})"}});
  return folder;
}

const BuiltProgram& host_program() {
  static const BuiltProgram program(host_sources().path() / "host.cu");
  return program;
}

}  // namespace

TEST_CASE("each missing wait is found with both its lines, and each way to wait is accepted") {
  for (const std::vector<std::string>& row : read_table(stream_cases() / "expected.tsv")) {
    const std::string& name = row[0];
    CAPTURE(name);
    const result::RunResult result = waits().run({name});
    CHECK(result.not_run.empty());
    CHECK(codes_of(result.findings) == row[1]);
    if (row[1] == "-") CHECK(result.exit_status == 0);
    for (const result::Finding& finding : result.findings) {
      CHECK(contains(finding.source, "// BUG " + name));
      if (row[1] == "data-race") CHECK(contains(finding.other_source, "// BUG " + name));
      if (row[4] != "-") CHECK(contains(finding.hint, row[4]));
    }
  }
}

TEST_CASE("a race with the host gives the same report on every run, and none with --fast") {
  const std::string first = report::to_json(waits().run({"one_of_two_awaited"}));
  CHECK(report::to_json(waits().run({"one_of_two_awaited"})) == first);
  CHECK(waits().run({"one_of_two_awaited"}, true).findings.empty());
}

TEST_CASE("a thread that a host function starts may read what came before the function") {
  const Folder folder(Files{{"thread.cu", R"(#include <thread>
__global__ void produce(int* a) { *a = 7; }
int main() {
  int* a; cudaMallocHost(&a, 4);
  produce<<<1, 1>>>(a);
  cudaLaunchHostFunc(0, [](void* a) { std::thread([=] { ++*(int*)a; }).join(); }, a);
  cudaDeviceSynchronize();
  return *a - 8;
})"}});
  const result::RunResult result = BuiltProgram(folder.path() / "thread.cu").run();
  CHECK(result.findings.empty());
  CHECK(result.exit_status == 0);
}

TEST_CASE("a refused launch names its limit") {
  const result::RunResult result = host_program().run({"limits"});
  const std::vector<std::string> reasons{
      "gridDim.y is 70000, and the limit is 65535", "gridDim.x is 0",
      "2048 threads, and the limit is 1024", "the limit of its __launch_bounds__ is 64",
      "50000 bytes of dynamic shared memory, and the limit is 49152"};
  REQUIRE(result.findings.size() == reasons.size());
  for (size_t i = 0; i < reasons.size(); ++i) {
    CHECK(result.findings[i].code == "launch-refused");
    CHECK(result.findings[i].line == 17 + static_cast<int>(i));
    CHECK_MESSAGE(contains(result.findings[i].message, reasons[i]), result.findings[i].message);
  }
  CHECK(result.notes.empty());
}

TEST_CASE("a clock that is read before the work is done gets a note") {
  const result::RunResult early = host_program().run({"early"});
  CHECK(early.findings.empty());
  REQUIRE(codes_of(early.notes) == "early-clock");
  CHECK(early.notes[0].line == 26);
  CHECK(early.notes[0].other_line == 24);
  CHECK(host_program().run({"awaited"}).notes.empty());
}

TEST_CASE("only a large blocking upload returns before its bytes have arrived") {
  CHECK(host_program().run({"upload", "65536"}).findings.empty());
  CHECK(codes_of(host_program().run({"upload", "100000"}).findings) == "data-race");
}

TEST_CASE("events give the modelled time of work, and clocks add the host's own") {
  const auto times = [](const char* what) {
    const Command run = test::warpmark({"run", host_sources().path() / "host.cu", "--", what});
    REQUIRE(run.status == 0);
    return split_words(read_file(host_sources().path() / "times"));
  };
  const result::RunResult modelled = host_program().run({"device"});
  REQUIRE(modelled.launches.size() == 50);
  const std::vector<std::string> device = times("device");
  CHECK(std::stod(device[0]) / (50 * modelled.launches[0].seconds) ==
        doctest::Approx(1).epsilon(0.02));
  CHECK(std::stod(device[1]) > std::stod(device[0]));
  const std::vector<std::string> host = times("host");
  CHECK(std::stod(host[0]) > std::stod(device[0]));
}

TEST_CASE("each failed call is told by name, with its line and its reason") {
  const result::RunResult result =
      BuiltProgram(source_path("tests/data/runs/failed_calls.cu")).run();
  std::map<int, std::string> told;
  for (const auto* list : {&result.findings, &result.notes}) {
    for (const result::Finding& finding : *list)
      CHECK(told.emplace(finding.line, finding.message).second);
  }
  CHECK(codes_of(result.findings) == "out-of-bounds+out-of-bounds+out-of-bounds");
  const std::map<int, std::pair<std::string, std::string>> expected{
      {11, {"cudaMemcpyToSymbol", "byte 256 of a variable of 16"}},
      {12, {"cudaMemcpyFromSymbol", "byte 256 of a variable of 16"}},
      {13, {"cudaMemcpyToSymbol", "in quotes"}},
      {14, {"cudaMemcpy2D", "wider than their pitch of 4"}},
      {15, {"cudaMalloc", "1099511627776 bytes"}},
      {16, {"cudaFuncSetAttribute", "the limit is 101376"}},
      {17, {"cudaSetDevice", "device 3"}},
      {21, {"cudaEventElapsedTime", "not been recorded"}},
      {25, {"cudaEventElapsedTime", "not happened yet"}},
      {26, {"cudaMemset", "its allocation has 256"}}};
  CHECK(told.size() == expected.size());
  for (const auto& [line, words] : expected) {
    CHECK(told[line].starts_with(words.first + " failed with cudaError"));
    CHECK(contains(told[line], words.second));
  }
}

}  // TEST_SUITE("streams")
