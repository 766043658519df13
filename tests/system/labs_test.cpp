#include <doctest/doctest.h>
#include <fmt/format.h>
#include <unistd.h>

#include "lab.hpp"
#include "support/text.hpp"

TEST_SUITE("labs") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

fs::path lab(const std::string& path) { return source_path("tests/data/labs/" + path); }

result::Part marked(const std::string& name, const std::string& work) {
  return mark_part("1", lab(name + "/" + work), true, spec::load_assignment(lab(name + "/spec")));
}

const std::string kLaunch = R"(void fill(int* list) {
  int* device;
  cudaMalloc(&device, 256);
  go<<<1, 64>>>(device);
  cudaMemcpy(list, device, 256, cudaMemcpyDeviceToHost);
  cudaFree(device);
})";

const std::string kFill = R"(program:
  machine: card
  files: [f.cu]
  call: {function: fill, parameters: [{name: list, type: int, count: 64, output: true}]}
  cases: [{name: one}]
)";

}  // namespace

TEST_CASE("a release tells a wrong result, and holds no solution even for practice") {
  const Folder out;
  const std::string release = out.path() / "release";
  REQUIRE(test::warpmark({"release", lab("wrong-but-cheap/spec"), "--out", release, "--practice"})
              .status == 0);
  CHECK_FALSE(fs::exists(release + "/reference"));
  CHECK_FALSE(contains(everything_in(release),
                       trim(read_file(lab("wrong-but-cheap/spec/reference/kernel.cu")))));
  const Command wrong =
      test::warpmark({"check", release, lab("wrong-but-cheap/constant"), "--seed", "7"});
  CAPTURE(wrong.output);
  CHECK(wrong.status == 1);
  CHECK(contains(wrong.output, "wrong-result"));
  CHECK(test::warpmark({"check", release, lab("wrong-but-cheap/spec/reference"), "--seed", "7"})
            .status == 0);
}

TEST_CASE("each missed limit costs its deduction, and work on the host is not passed") {
  CHECK(score_and_verdict(marked("speed-tiers", "slow")) == "4 too-slow");
  CHECK(score_and_verdict(marked("speed-tiers", "host")) == "0 - review work-on-host");
}

TEST_CASE("a harness's file that only a hidden case opens is not released") {
  const Folder out;
  const Command released =
      test::warpmark({"release", lab("hidden-data/spec"), "--out", out.string()});
  CHECK(contains(released.output, "set1.txt is left out"));
  CHECK(fs::exists(out.path() / "harness/1/set0.txt"));
  CHECK_FALSE(contains(everything_in(out.path()), "set1.txt"));
  CHECK(test::warpmark({"check", out.string(), lab("hidden-data/spec/reference")}).status == 0);
}

TEST_CASE("a harness keeps its subfolders, and its faults are its own") {
  CHECK(score_and_verdict(marked("harness-subfolder", "spec/reference")) == "2 -");
  const result::Part broken = marked("harness-error", "spec/template");
  REQUIRE(score_and_verdict(broken) == "0 - not-run");
  CHECK(contains(broken.not_run[0].message, "harness/lib.cpp:"));
  CHECK_FALSE(contains(lower(broken.not_run[0].message), "your code"));
  CHECK(test::warpmark({"validate", lab("harness-error/spec")}).status == 1);
}

TEST_CASE("a function's last call has its line") {
  const result::Part marks = marked("free-no-line", "last");
  REQUIRE(codes_of(marks.findings) == "invalid-free");
  CHECK(contains(marks.findings[0].source, "cudaFree"));
}

TEST_CASE("a question mark within braces is text") {
  CHECK(contains(spec::load_assignment(lab("question-mark")).parts[0].place.to_yaml(),
                 "Why is it slow?"));
}

TEST_CASE("a tolerance that lets zeros pass is not valid") {
  const Command validated = test::warpmark({"validate", lab("loose-tolerance/spec")});
  CAPTURE(validated.output + validated.errors);
  CHECK(validated.status == 1);
  CHECK(contains(validated.output, "assignment.yaml:8: An output of zeros earns all the credits"));
}

TEST_CASE("a list that atomics build is not sorted, and faults without a price are notes") {
  const auto listing = [](const std::string& place) {
    return R"(__global__ void go(int* list) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  list[)" + place +
           R"(] = threadIdx.x;
}
)" + kLaunch;
  };
  const Lab lab(kFill + "checks: [{kind: results}]", {{"reference/f.cu", listing("threadIdx.x")}});
  CHECK(score_and_verdict(lab.mark({{"f.cu", listing("atomicAdd(&count, 1)")}})) ==
        "0 wrong-result");
  const result::Part racy = lab.mark({{"f.cu", listing("threadIdx.x % 32")}});
  CHECK(codes_of(racy.notes) == "data-race");
}

TEST_CASE("unwritten memory is charged once, whether a kernel or a copy reads it") {
  const auto program = [](const std::string& first) {
    return R"(__global__ void go(int* a) { a[threadIdx.x] += 1; }
void steps(int* out, int n) {
  int* a;
  cudaMalloc(&a, 128);
  )" + first +
           R"(
  for (int i = 0; i < n; ++i) go<<<1, 32>>>(a);
  cudaMemcpy(out, a, 128, cudaMemcpyDeviceToHost);
})";
  };
  const Lab lab(R"(program:
  machine: card
  files: [f.cu]
  arguments: [n]
  call:
    function: steps
    parameters: [{name: out, type: int, count: 32, output: true}, {name: n, type: int, value: n}]
  cases: [{name: none, arguments: {n: 0}}, {name: two, arguments: {n: 2}}]
  deductions: {uninitialized-read: 4, wrong-result: 4, others: 10}
checks: [{kind: safe-kernels}, {kind: results}])",
                {{"reference/f.cu", program("cudaMemset(a, 1, 128);")}});
  CHECK(score_and_verdict(lab.mark({{"f.cu", program("")}})) == "6 uninitialized-read");
}

TEST_CASE("a program without a kernel loses the credits of every case") {
  const Lab lab(edited(kFill, "[{name: one}]", "[{name: one, weight: 1}, {name: two, weight: 4}]") +
                "checks: [{kind: device-work}]");
  CHECK(score_and_verdict(lab.mark({{"f.cu", "void fill(int*) {}"}})) == "0 no-kernel");
}

TEST_CASE("a leak costs credits only where the spec lists it") {
  const std::string right = R"(__global__ void go(int* list) { list[threadIdx.x] = threadIdx.x; }
)" + kLaunch;
  const Files leaking{{"f.cu", edited(right, "cudaFree(device);", "")}};
  const Lab strict(kFill + "checks: [{kind: safe-kernels, codes: [leak]}]");
  CHECK(score_and_verdict(strict.mark({{"f.cu", right}})) == "10 -");
  CHECK(score_and_verdict(strict.mark(leaking)) == "0 leak");
  CHECK(score_and_verdict(Lab(kFill + "checks: [{kind: safe-kernels}]").mark(leaking)) == "10 -");
}

TEST_CASE(
    "the template's header serves a submission without one, and its scripts stay executable") {
  const std::string source = "#include \"f.h\"\nint f() { return kValue; }";
  const Lab lab(R"(program:
  toolchain: cpp
  files: [f.cpp, f.h]
  call: {function: f, returns: int, parameters: []}
  cases: [{name: one}]
checks: [{kind: results}])",
                {{"reference/f.cpp", "int f() { return 1; }"},
                 {"template/f.cpp", "int f() { return 0; }"},
                 {"template/f.h", "const int kValue = 1;"},
                 {"template/try.sh", "#!/bin/sh\n"}});
  CHECK(score_and_verdict(lab.mark({{"f.cpp", source}})) == "10 -");
  CHECK(score_and_verdict(lab.mark({{"f.cpp", source}, {"f.h", "const int kValue = 2;"}})) ==
        "0 wrong-result");
  CHECK(score_and_verdict(lab.mark({{"f.h", "const int kValue = 1;"}})) == "0 missing-file");

  fs::permissions(lab.path() / "template/try.sh", fs::perms::owner_exec, fs::perm_options::add);
  const Folder home;
  const std::string release = home.path() / "release";
  const fs::path work = home.path() / "work";
  REQUIRE(test::warpmark({"release", lab.string(), "--out", release}).status == 0);
  REQUIRE(test::warpmark({"init", release, work}).status == 0);
  CHECK(access((work / "try.sh").c_str(), X_OK) == 0);
  CHECK(access((work / "f.h").c_str(), X_OK) != 0);
  const Command ran = test::warpmark({"run", work, "--assignment", release, "--part", "1"});
  CHECK(contains(ran.output + ran.errors, "does not tell whether the results are right"));
}

TEST_CASE("an input that is also expected, and speed without credits, are errors of the spec") {
  const auto error_of = [](const std::string& part) {
    const Lab lab(part, {{"a.txt", "1"}});
    return test::warpmark({"check", lab.string(), Folder().string()}).errors;
  };
  CHECK(contains(
      error_of("program: {machine: card, cases: [{name: a, inputs: a.txt, expected: a.txt}]}\n"
               "checks: [{kind: files}]"),
      "also `expected`"));
  CHECK(contains(
      error_of(
          kFill +
          "checks: [{kind: results}, {kind: speed, credits: 0, tiers: [{limit: 2, credits: 0}]}]"),
      "needs some credits"));
}

TEST_CASE("each skeleton is valid, and its release passes its solution") {
  for (const std::string shape : {"data-sets", "makefile", "speed-tiers"}) {
    const Folder home;
    const std::string folder = home.path() / "lab";
    const std::string release = home.path() / "release";
    REQUIRE(test::warpmark({"new", folder, "--like", shape}).status == 0);
    const Command validated = test::warpmark({"validate", folder, "--strict"});
    CAPTURE(validated.output + validated.errors);
    CHECK(validated.status == 0);
    CHECK(contains(validated.output, "outputs that lack the work lose credits"));
    REQUIRE(test::warpmark({"release", folder, "--out", release}).status == 0);
    const Command checked = test::warpmark({"check", release, folder + "/reference"});
    CAPTURE(checked.output + checked.errors);
    CHECK(checked.status == 0);
    CHECK(contains(checked.output, "modelled for") == (shape != "data-sets"));
  }
}

}  // TEST_SUITE("labs")
