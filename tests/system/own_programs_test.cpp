#include <doctest/doctest.h>

#include "execution/builder/toolchain.hpp"
#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("own_programs") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// The report without the line breaks that fit it to a terminal.
std::string report_of(const Command& run) { return join(split_words(run.errors), " "); }

}  // namespace

TEST_CASE("a program gets its headers, options and data, and its results reach the user") {
  const Folder course(
      Files{{"common/base.h", "#include \"deeper/one.h\"\n"},
            {"common/deeper/one.h", "__global__ void k(int* x) {\n  x[1] = 1;\n}\n"},
            {"library/pair.h", "constexpr int kPair[] = {PAIR};\n"},
            {"week1/data/in.txt", "5"},
            {"input.txt", "4"},
            {"week1/old.csv", "old"},
            {"week1/other.cu", "mine"},
            {"week1/main.cu", R"(#include <fstream>
#include <iostream>
#include <pair.h>
#include "../common/base.h"
int main(int, char** arguments) {
  int *x, given = 0;
  cudaMalloc(&x, 4);
  k<<<1, 1>>>(x);
  std::ifstream("data/in.txt") >> given;
  std::cout << std::ifstream(arguments[1]).rdbuf() << given << kPair[1] << __cplusplus / 100;
  for (const char* name : {"new.csv", "old.csv", "other.cu", ".profile", "linked.csv", "../up.csv"})
    std::ofstream(name) << "result";
})"}});
  const fs::path week = course.path() / "week1";
  fs::create_symlink("other.cu", week / "linked.csv");
  const Command run = test::warpmark({"run", week / "main.cu", "-I", course.path() / "library",
                                      "-DPAIR=6,7", "--nvcc=-G -std=c++14", "--", "../input.txt"});
  CHECK(run.output == "4572014");
  CHECK(contains(report_of(run), "common/deeper/one.h:2"));
  CHECK(contains(report_of(run), "The program wrote new.csv."));
  CHECK(contains(report_of(run), "The program replaced old.csv."));
  CHECK(contains(report_of(run), "to ../up.csv, .profile, linked.csv, other.cu was not kept"));
  CHECK(read_file(week / "new.csv") == "result");
  CHECK(read_file(week / "old.csv") == "result");
  CHECK(contains(report_of(run), "is kept as old.kept-1.csv."));
  CHECK(read_file(week / "old.kept-1.csv") == "old");
  CHECK(read_file(week / "other.cu") == "mine");
  CHECK_FALSE(fs::exists(week / ".profile"));
  CHECK_FALSE(fs::exists(course.path() / "up.csv"));
}

TEST_CASE("a build file that was passed over is explained, and files can be discarded") {
  const Folder folder(
      Files{{"Makefile", "all:\n\tnvcc -arch=sm_60 --version\n\tmodule load cuda\n"},
            {"main.c", "#include <stdio.h>\nint main() { fopen(\"out\", \"w\"); }"}});
  const Command run = test::warpmark({"run", folder.string(), "--discard-files"});
  CHECK(run.status == 0);
  CHECK(contains(report_of(run), "Makefile made no program here (make: module: No such file"));
  CHECK(contains(report_of(run), "asks for sm_60") == (builder::Toolchain::cuda_major() >= 13));
  CHECK_FALSE(fs::exists(folder.path() / "out"));
}

TEST_CASE("each thread can have a default stream of its own, and a run may be long") {
  const Folder folder(Files{{"main.cu", R"(#include <cstdio>
#include <thread>
__global__ void busy() { for (const long long start = clock64(); clock64() - start < 90000000;) __nanosleep(1000); }
int main() {
  busy<<<1, 1>>>();
  std::thread([] {
    int* x;
    cudaMallocHost(&x, 4);
    cudaMemset(x, 0, 4);
    printf("%d ", cudaStreamQuery(0));
  }).join();
  printf("%d ", cudaStreamQuery(cudaStreamLegacy));
  printf("%d ", cudaStreamQuery(0));
  for (int i = 0; i < 310000; ++i) cudaStreamSynchronize(0);
  cudaFree(stdout);
})"}});
  const Command run =
      test::warpmark({"run", folder.string(), "--nvcc=--default-stream per-thread"});
  CHECK(run.output == "0 600 600 ");
  CHECK(contains(run.errors, "invalid-free"));
  CHECK_FALSE(contains(run.errors, "timeout"));
}

TEST_CASE("a refused feature is named, even where it keeps the program from building") {
  const std::map<std::string, std::string> programs{
      {"the closed library cuSPARSE (cusparseCreate).",
       "extern \"C\" int cusparseCreate(void*);\nint main() { cusparseCreate(0); }"},
      {"kernels that wait for the host.",
       "__global__ void wait(volatile int* go) { while (*go == 0); }\n"
       "int main() { int* go; cudaMallocHost(&go, 4); *go = 0; wait<<<1, 1>>>(go); *go = 1; }"},
      {"this part of the driver API (cuModuleLoad).",
       "#include <cuda.h>\nint main() { cuModuleLoad(0, 0); }"}};
  for (const auto& program : programs) {
    const Command run =
        test::warpmark({"run", Folder(Files{{"main.cu", program.second}}).string()});
    CAPTURE(run.errors);
    CHECK(run.status == 3);
    CHECK(contains(report_of(run), "does not support " + program.first));
  }
}

TEST_CASE("a wait for children, or clusters on an older card, are named as the cause") {
  const auto report_for = [](const std::string& source) {
    const Folder folder(Files{{"p.cu", source + "\nint main() { k<<<1, 1>>>(); }"}});
    return report_of(test::warpmark({"run", folder.string()}));
  };
  CHECK(contains(report_for("#include <cooperative_groups.h>\n__global__ void k() { "
                            "cooperative_groups::this_cluster().sync(); }"),
                 "need sm_90"));
  if (builder::Toolchain::cuda_major() < 13) return;
  CHECK(contains(report_for("__global__ void c() {}\n__global__ void k() { c<<<1, 1>>>(); "
                            "cudaDeviceSynchronize(); }"),
                 "cudaStreamTailLaunch"));
}

TEST_CASE("a kernel can ask which memory a pointer leads to") {
  const Folder folder(Files{{"spaces.cu", R"(#include <cstdio>
__constant__ int first[4];
__device__ int between[4];
__constant__ int last[4];
__device__ __noinline__ void show(const int* p) {
  printf("%u%u%u%u%u ", __isGlobal(p), __isConstant(p), __isShared(p), __isLocal(p), __isGridConstant(p));
}
__global__ void k(const __grid_constant__ int parameter) {
  __shared__ int shared;
  int local = 0;
  const int* const pointers[] = {first, between, last + 3, &shared, &local, &parameter};
  for (const int* p : pointers) show(p);
}
int main() {
  k<<<1, 1>>>(0);
  cudaDeviceSynchronize();
})"}});
  CHECK(test::warpmark({"run", folder.path() / "spaces.cu", "--nvcc=-G"}).output ==
        "01000 10000 01000 00100 00010 10001 ");
}

}  // TEST_SUITE("own_programs")
