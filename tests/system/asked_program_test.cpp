#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "fixtures.hpp"
#include "support/text.hpp"

// `run` builds the program that was asked for, and reports on as much of it as ran.
TEST_SUITE("asked_program") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

Command run_sample(const std::string& path, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"run", source_path("tests/data/builds") / path});
  return test::warpmark(options);
}

/// Sends the signal as soon as the program has printed a line, and returns the status and report.
Command interrupted(const Folder& folder, const std::string& signal, const std::string& argument) {
  write_file(folder.path() / "interrupt.sh", R"sh(
    signal=$1; shift; rm -f lines; mkfifo lines
    set -m; "$@" >lines & set +m
    exec 9<lines; read -r <&9
    sleep 0.3; kill "-$signal" $!; wait $!)sh");
  return test::warpmark({"run", "long.cu", "--json", "report.json", "--", argument},
                        "cd " + shell_word(folder.string()) + " && bash interrupt.sh " + signal);
}

}  // namespace

TEST_CASE("a named source is built by its own target of the Makefile") {
  CHECK(run_sample("pick-program/second.cu").output == "second\n");
  const Folder folder(Files{
      {"Makefile",
       "all: other fast\nother: other.c\n\tfalse\nfast: main.c b.c\n\tcc -o $@ $^\n"
       "checked: main.c a.c\n\tcc -o $@ $^\n"},
      {"main.c", "#include <stdio.h>\nint value(void);\nint main() { printf(\"%d\", value()); }"},
      {"a.c", "int value(void) { return 1; }"},
      {"b.c", "int value(void) { return 2; }"},
      {"other.c", "int main() {}"}});
  CHECK(test::warpmark({"run", folder.path() / "main.c"}).output == "2");
}

TEST_CASE("without a build file it gets the helpers beside it, and no other program") {
  const Folder folder(Files{
      {"main.c", "#include <stdio.h>\nint value(void);\nint main() { printf(\"%d\", value()); }"},
      {"value.c", "int value(void) { return 1; }"},
      {"other.c", "int main() { typo; }"}});
  CHECK(test::warpmark({"run", folder.path() / "main.c"}).output == "1");
}

TEST_CASE("a Makefile that writes into a folder which is gone keeps its macros") {
  CHECK(run_sample("empty-bin").output == "tile 32\n");
}

TEST_CASE("a CPU program does not run in place of one that only calls the runtime") {
  const Folder folder(
      Files{{"Makefile", "all: cpu gpu\ncpu: cpu.c\ngpu: gpu.cu\n\tno-such-compiler -DN=3 $<\n"},
            {"cpu.c", "int main() {}"},
            {"gpu.cu",
             "#include <cstdio>\nint main() { printf(\"%d\", N + cudaDeviceSynchronize()); }"}});
  CHECK(test::warpmark({"run", folder.string()}).output == "3");
}

TEST_CASE("code for sm_90a runs, whether or not the build names that target") {
  for (const char* option : {"--nvcc=-gencode arch=compute_90a,code=sm_90a", "--nvcc=-O1"}) {
    const Command run = run_sample("needs_sm_90a.cu", {"--machine", "h100", option});
    CHECK(run.status == 0);
    CHECK(contains(run.errors, "fence<<<1, 128>>>"));
  }
}

TEST_CASE("a Makefile's sm_90a is kept, also where make fails") {
  const Folder folder(Files{{"Makefile", "p: p.cu\n\t/no/such/nvcc -arch=sm_90a $<\n"},
                            {"p.cu", R"(#include <cstdio>
__global__ void k() {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  printf("hopper");
#endif
}
int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); })"}});
  CHECK(test::warpmark({"run", folder.string()}).output == "hopper");
}

TEST_CASE("an interrupt ends the host or a kernel, and the findings so far are printed") {
  const Folder folder(Files{{"long.cu", R"(#include <cstdio>
__global__ void step(float* a, long turns) {
  for (long t = 0; t < turns; ++t) a[threadIdx.x] = a[threadIdx.x] / 2 + t;
}
__global__ void overrun(float* a) { a[32] = 0; }
int main(int, char** argv) {
  float* a;
  cudaMalloc(&a, 128);
  cudaMemset(a, 0, 128);
  overrun<<<1, 1>>>(a);
  puts("ready");
  fflush(stdout);
  if (argv[1][0] == 'k') step<<<100000, 32>>>(a, 100000);
  for (volatile long i = 0; i >= 0;) i = i + 1;
})"}});
  for (const auto& [signal, busy, status] :
       {std::tuple("INT", "kernel", 130), std::tuple("TERM", "host", 143)}) {
    const Command run = interrupted(folder, signal, busy);
    INFO(run.errors);
    CHECK(run.status == status);
    CHECK(contains(run.errors, "long.cu:5"));
    CHECK(contains(run.errors, "interrupted"));
    const auto report = nlohmann::json::parse(read_file(folder.path() / "report.json"));
    CHECK(report["findings"].at(0)["code"] == "out-of-bounds");
    for (const auto& finding : report["findings"])
      CHECK_FALSE(is_one_of(finding["code"].get<std::string>(), "timeout|crashed"));
  }
}

}  // TEST_SUITE("asked_program")
