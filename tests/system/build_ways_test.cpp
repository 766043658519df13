#include <doctest/doctest.h>

#include "execution/builder/toolchain.hpp"
#include "program_specs.hpp"
#include "support/text.hpp"

// Which way of building counts, and files as Windows leaves them.
TEST_SUITE("build_ways") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

result::Part marks_of(const std::string& sample) {
  return mark_part("4", source_path("tests/data/builds") / sample);
}

/// For ASCII text.
std::string as_utf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char c : replace_all(text, "\n", "\r\n")) bytes += {c, '\0'};
  return bytes;
}

const std::string kSetsAnswer = R"(#include <cstdio>
__global__ void k(int* x) { *x = ANSWER; }
int main() { int* x; cudaMallocManaged(&x, 4); k<<<1, 1>>>(x); cudaDeviceSynchronize(); printf("%d", *x); }
)";

}  // namespace

TEST_CASE("sources from Windows are marked as any others, at their own lines") {
  CHECK(verdict_of(marks_of("windows-1252")) == "-");
  CHECK(verdict_of(marks_of("cu-txt")) == "-");
  const result::Part marks = marks_of("header-case");
  REQUIRE(verdict_of(marks) == "wrong-result");
  CHECK(marks.findings[0].file == "scaling.cu");
  CHECK(marks.findings[0].line == 15);
}

TEST_CASE("a Makefile from Windows is followed, and findings name the files as handed in") {
  const Folder folder(
      Files{{"Makefile.txt", as_utf16("p: Src\\Main.cu\n\tnvcc -std=c++14 -o p $<\n")},
            {"inc/answer.h", "\xEF\xBB\xBF// \r#define ANSWER __cplusplus / 100; x[1] = 0\r"},
            {"src/main.CU.txt", as_utf16("#include \"..\\Inc\\Answer.h\"\n" + kSetsAnswer)}});
  const Command run = test::warpmark({"run", folder.string()});
  CHECK(run.output == "2014");
  CHECK(contains(run.errors, "src/main.CU.txt:3 │ __global__ void k"));
}

TEST_CASE("listed files from Windows build, and a header of the system is not taken for one") {
  const std::string program =
      "#include \"Lib\\Value.h\"\n#include <StdIO.h>\n#include \"string.h\"\n"
      "int main() { printf(\"%zu\", VALUE + strlen(\"a\")); }\n";
  const ProgramSpec spec("toolchain: cpp, files: [sum.cpp], cases: [{name: c}]", "{kind: output}",
                         {{"reference/sum.cpp", "#include <cstdio>\nint main() { puts(\"42\"); }"},
                          {"template/sum.cpp", "int main() { return 0; }"},
                          {"handout/handout.md", "Do it."}});
  const auto mark = [&](const Files& files) {
    return mark_part("1", Folder(files).path(), true, spec.load());
  };
  Files files{{"Sum.CPP.txt", as_utf16(program)},
              {"lib/value.h", as_utf16("#define VALUE 41\n")},
              {"String.h", "#error not the system's"}};
  CHECK(verdict_of(mark(files)) == "-");
  const Folder folder(files);
  CHECK(test::warpmark({"run", folder.path() / "Sum.CPP.txt"}).output == "42");

  files.erase("lib/value.h");
  const result::Part lacking = mark(files);
  REQUIRE(verdict_of(lacking) == "missing-file");
  CHECK(lacking.findings[0].file == "Sum.CPP.txt");
  CHECK(lacking.findings[0].line == 1);

  INFO("beside another version, or the untouched starter");
  CHECK(verdict_of(mark({{"sum.cpp", "#error to do"}, {"sum.cpp.txt", program}})) ==
        "- review:unbuilt-work");
  CHECK(verdict_of(mark({{"sum.cpp", "int main() { return 0; }"}, {"sum (1).cpp", program}})) ==
        "- review:unbuilt-work");
  CHECK(verdict_of(mark({{"old.cpp", "int main() { return 0; }"}, {"handout.md", program}})) ==
        "missing-file");
}

TEST_CASE("a program that is in no source file goes to review") {
  const std::string program = reference_file("scale.cu");
  for (const auto& [name, text] : Files{
           {"scale.txt", as_utf16(kSetsAnswer)},
           {"scale.cuda", program},
           {"scale.cuh", program},
           {"lab.ipynb", R"({"cells": [{"source": ["%%cuda\n", "__global__ void k() { ; }\n"]}]})"},
           {"report.pdf", "%PDF-1.7"}}) {
    const result::Part marks = mark_files("4", {{name, text}});
    REQUIRE(verdict_of(marks) == "- review:unbuilt-work");
    CHECK(marks.reviews[0].file == name);
    CHECK(marks.pending() == 30);
  }
  CHECK(verdict_of(mark_files("4", {{"README.md", "The __global__ kernel is in scale.cu."}})) ==
        "missing-file");
}

TEST_CASE(
    "a program behind a link that leads out, or beside the one that make builds, is for review") {
  const Folder linked;
  fs::create_symlink("/nowhere/scale.cu", linked.path() / "scale.cu");
  CHECK(verdict_of(mark_part("4", linked.path())) == "- review:unbuilt-work");
  const result::Part marks =
      mark_files("4", {{"Makefile", "scale: scale.cu\n\tnvcc -o $@ $<\n"},
                       {"scale.cu", "__global__ void k() {}\nint main() {}\n"},
                       {"scale_final.cu", reference_file("scale.cu")}});
  REQUIRE(verdict_of(marks) == "- review:unbuilt-work");
  CHECK(contains(marks.reviews[0].message, "scale_final.cu"));
}

TEST_CASE("a CPU version is never taken for the program, and a stale rule hides no error") {
  CHECK(verdict_of(marks_of("cpu-twin")) == "-");
  const result::Part broken = marks_of("broken-beside-cpu-twin");
  REQUIRE(verdict_of(broken) == "build-failed");
  CHECK(broken.findings[0].file == "sum-gpu.cu");
  const std::string stale = verdict_of(marks_of("stale-rule"));
  CHECK((stale == "build-failed review:older-toolkit" || builder::Toolchain::cuda_major() < 13));
  CHECK(verdict_of(mark_files("4", {{"cpu.cpp", "int main() {}"}, {"Makefile", "cpu:\n"}})) ==
        "no-kernel");
}

TEST_CASE("the sources alone get the Makefile's macros, and no copy or CPU version is in the way") {
  const Folder folder(
      Files{{"Makefile", "cpu: cpu.cpp\n\tg++ $<\ngpu: gpu.cu gone.h\n\t@nvc++ -DANSWER=7 $<\n"},
            {"cpu.cpp", "int main() {}"},
            {"gpu.cu", kSetsAnswer},
            {"gpu - Copy.cu", kSetsAnswer}});
  CHECK(test::warpmark({"run", folder.string()}).output == "7");
}

TEST_CASE("a CMakeLists.txt that names a file that is gone is still followed") {
  const Folder folder(
      Files{{"CMakeLists.txt",
             "project(p C)\nadd_executable(old old.c)\nadd_executable(p Main.c gone.h)\n"
             "target_compile_definitions(p PRIVATE ANSWER=7)\n"},
            {"main.c", "#include <stdio.h>\nint main() { printf(\"%d\", ANSWER); }"}});
  CHECK(test::warpmark({"run", folder.string()}).output == "7");
}

TEST_CASE("a draft does not stand in for a program that does not compile") {
  const Folder folder(Files{{"draft.c", "int main() {}"}, {"final.c", "int main() { typo; }"}});
  CHECK(verdict_of(mark_part("4", folder.path())) == "- review:several-programs");
  CHECK(contains(test::warpmark({"run", folder.string()}).errors, "final.c:1"));
}

}  // TEST_SUITE("build_ways")
