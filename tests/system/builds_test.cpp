#include <doctest/doctest.h>

#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("builds") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const std::string kKernel = "__global__ void k(int* x) { *x = 42; }\n";
const std::string kMain = R"(#include <cstdio>
int main() { int* x; cudaMallocManaged(&x, 4); k<<<1, 1>>>(x); cudaDeviceSynchronize(); printf("%d", *x); }
)";

std::string output_of(const Files& files, const std::string& environment = "") {
  const Command run = test::warpmark({"run", Folder(files).string()}, environment);
  return run.status == 0 ? run.output : run.errors;
}

}  // namespace

TEST_CASE("loose sources build under any names") {
  CHECK(output_of({{"o'neil & co, $HOME (1).CU", kKernel + kMain}}) == "42");
  CHECK(output_of({{"src/kernel.cu", kKernel},
                   {"src/main.cu", "#include \"kernel.cu\"\n" + kMain},
                   {"__MACOSX/main.cu", "junk"}}) == "42");
  CHECK(output_of({{"main.cpp", kKernel + kMain}, {"a.out", "\177ELF stale"}}) == "42");
  CHECK(output_of(
            {{"value.cu", "__device__ int value() { return 42; }"},
             {"main.cu", "__device__ int value(); __global__ void k(int* x) { *x = value(); }\n" +
                             kMain}}) == "42");
  CHECK(output_of({{"main.cu", "int no_return() {}\nstatic int unused = no_return();\n" + kKernel +
                                   kMain}}) == "42");
}

TEST_CASE("a build file is followed, but not in its architecture or its runtime") {
  const Files files{
      {"main.cu", edited(kKernel, "42", "ANSWER") + kMain},
      {"Makefile",
       "all:\n\t$(CUDA_HOME)/bin/nvcc -DANSWER=7 -gencode arch=compute_35,code=sm_35 -c main.cu\n"
       "\tg++ main.o -lcudart_static -o p\n\t./p\n"}};
  CHECK(output_of(files) == "7");

  INFO("where nvcc is a script that starts the real one");
  const Folder prefix(
      Files{{"bin/nvcc", "#!/bin/sh\nexec " + shell_word(WARPMARK_NVCC) + " \"$@\"\n"}});
  fs::permissions(prefix.path() / "bin/nvcc", fs::perms::owner_all);
  CHECK(output_of(files, "WARPMARK_NVCC=" + shell_word(prefix.string() + "/bin/nvcc")) == "7");
}

TEST_CASE("a build file that needs the cluster gives way to the sources") {
  const result::Part marks =
      mark_files("4", {{"scale.cu", reference_file("scale.cu")},
                       {"Makefile", "all:\n\tmodule load nvhpc && nvc++ scale.cu\n"}});
  CHECK(verdict_of(marks) == "-");
  CHECK(contains(codes_of(marks.notes), "build-file-passed-over"));
}

TEST_CASE("a program that a build file links with another runtime is built again") {
  const std::string foreign =
      "char code __attribute__((section(\".nv_fatbin\"))) = 1; int main() {}";
  CHECK(output_of({{"main.cu", kKernel + kMain},
                   {"other.txt", foreign},
                   {"Makefile", "all:\n\tgcc -x c other.txt -o p\n"}}) == "42");
}

TEST_CASE("a failed build shows the first error, and cannot read the key") {
  const result::Part marks = mark_files(
      "4", {{"a.cu", "\n#include \"" + source_path("reference/gpus/scale.cu").string() + "\"\n"}});
  CHECK(verdict_of(marks) == "missing-file");
  CHECK(marks.findings.at(0).file == "a.cu");
  CHECK(marks.findings.at(0).line == 2);
  CHECK(contains(marks.findings.at(0).observed, "No such file"));

  const Folder linked;
  fs::create_symlink(source_path("reference/gpus/scale.cu"), linked.path() / "scale.cu");
  CHECK(verdict_of(mark_part("4", linked.path())) == "- review:unbuilt-work");
}

TEST_CASE("a file that was not handed in is told from other errors") {
  const std::string caller = "void run(); int main() { run(); }";
  CHECK(verdict_of(mark_files(
            "4", {{"main.cu", caller}, {"Makefile", "p: main.cu run.cu\n\tnvcc $^\n"}})) ==
        "missing-file");
  CHECK(verdict_of(mark_files("4", {{"main.cu", caller}})) == "build-failed");
  CHECK(verdict_of(mark_files("4", {{"main.cu", "#include <helper_cuda.h>"}})) == "build-failed");
}

TEST_CASE("of several programs an old one does not count; among the others, a marker chooses") {
  CHECK(verdict_of(mark_files("4", {{"draft.cu", kKernel + kMain},
                                    {"final.cu", reference_file("scale.cu")}})) == "-");
  const std::string wrong = edited(reference_file("scale.cu"), "*= 2.0", "*= 3.0");
  CHECK(verdict_of(mark_files("4", {{"old/scale.cu", reference_file("scale.cu")},
                                    {"scale.cu", wrong}})) == "wrong-result");
  CHECK(verdict_of(mark_files("4", {{"a.cu", reference_file("scale.cu")}, {"b.cu", wrong}})) ==
        "- review:several-programs");
}

TEST_CASE("what the virtual GPU lacks is named and is never a zero") {
  const std::string program = edited(reference_file("scale.cu"), "  // The first launch",
                                     "  cudaFreeMipmappedArray(0);\n  // The first launch");
  const result::Part marks = mark_files("4", {{"scale.cu", program}});
  CHECK(verdict_of(marks) ==
        "- Not run: the virtual GPU does not support mipmaps (cudaFreeMipmappedArray).");
  CHECK(marks.pending() == 30);
}

}  // TEST_SUITE("builds")
