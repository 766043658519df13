#include <doctest/doctest.h>
#include <fmt/format.h>

#include "lab.hpp"
#include "support/text.hpp"

TEST_SUITE("case_files") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

std::string doubler(const std::string& value = "2 * x", const std::string& first = "") {
  return fmt::format(R"(#include <stdio.h>
#include <stdlib.h>
int main(int, char** argv) {{
  {}
  FILE* in = fopen(argv[1], "r");
  FILE* out = fopen(argv[2], "w");
  for (double x; fscanf(in, "%lf", &x) == 1;) fprintf(out, "%f\n", {});
}})",
                     first, value);
}

Files sets() {
  return {{"data/2/in.txt", "1.5 2.5"},       {"data/2/out.txt", "3 5"},
          {"data/10/in.txt", "-4.5"},         {"data/10/out.txt", "\xEF\xBB\xBF-9.0\r\n"},
          {"secret/a/in.txt", "31415.5"},     {"secret/a/out.txt", "62831"},
          {"reference/twice.cpp", doubler()}, {"template/twice.cpp", "int main() {}"}};
}

const std::string kByWeight = R"(program:
  toolchain: cpp
  files: [twice.cpp]
  command: in.txt out.txt
  cases:
    - {each: data/*/, inputs: in.txt, expected: out.txt, weight: 1}
    - {each: secret/*/, inputs: in.txt, expected: out.txt, weight: 3, hidden: true}
checks: [{kind: clean-exit}, {kind: files}]
)";

}  // namespace

TEST_CASE("each folder is a case that earns its own credits") {
  const Lab lab(kByWeight, sets());
  const result::Part right = lab.mark({{"twice.cpp", doubler()}});
  CHECK(score_and_verdict(right) == "10 -");
  REQUIRE(right.items.size() == 3);
  CHECK(right.items[0].id + " " + right.items[1].id + " " + right.items[2].id ==
        "data/2 data/10 hidden case 1");
  CHECK(score_and_verdict(lab.mark({{"twice.cpp", doubler("x < 0 ? 0 : 2 * x")}})) ==
        "8 wrong-output");
  CHECK(score_and_verdict(lab.mark({{"twice.cpp", doubler("x > 99 ? abort(), 0 : 2 * x")}})) ==
        "4 crashed");
  CHECK(score_and_verdict(lab.mark({{"twice.cpp", "int main("}})) == "0 build-failed");
}

TEST_CASE("a group's credits need all of its cases") {
  const Lab lab(
      edited(edited(edited(kByWeight, "weight: 1", "group: open"), "weight: 3", "credits: 3"),
             "  cases:", "  groups: {open: 7}\n  cases:"),
      sets());
  CHECK(score_and_verdict(lab.mark({{"twice.cpp", doubler("x < 0 ? 0 : 2 * x")}})) ==
        "3 wrong-output");
}

TEST_CASE("a run sees no expected file and no other case, and cannot hand its result in") {
  const Lab lab(edited(kByWeight, "  command:", "  harness: [data]\n  command:"), sets());
  const std::string looks = R"(if (system("test $(find . -name '*.txt' | wc -l) = 1")) abort();)";
  CHECK(score_and_verdict(lab.mark({{"twice.cpp", doubler("2 * x", looks)}})) == "10 -");
  CHECK(lab.mark({{"twice.cpp", "int main() {}"}, {"out.txt", "3 5"}}).score() == 0);
}

TEST_CASE("a release has the visible cases' files and nothing of the hidden ones") {
  const Lab lab(kByWeight, sets());
  const Folder out;
  REQUIRE(test::warpmark({"release", lab.string(), "--out", out.string()}).status == 0);
  const std::string all = everything_in(out.path());
  CHECK(contains(all, "1.5 2.5"));
  for (const char* secret : {"31415", "62831", "secret/"}) CHECK_FALSE(contains(all, secret));
  const Folder work(Files{{"twice.cpp", doubler("x < 0 ? 0 : 2 * x")}});
  const Command checked = test::warpmark({"check", out.string(), work.string()});
  CAPTURE(checked.output);
  CHECK(checked.status == 1);
  CHECK(contains(checked.output, "data/10"));

  CHECK(test::warpmark(
            {"run", work.string(), "--assignment", out.string(), "--part", "1", "--case", "data/2"})
            .status == 0);
  CHECK(read_file(work.path() / "out.txt") == "3.000000\n5.000000\n");
  CHECK_FALSE(fs::exists(work.path() / "in.txt"));
}

TEST_CASE("validate names the case whose credits a faulty output earns") {
  const Lab loose(edited(kByWeight, "kind: files", "kind: files, absolute: 4.9"), sets());
  const Command validated = test::warpmark({"validate", loose.string()});
  CAPTURE(validated.output + validated.errors);
  CHECK(validated.status == 1);
  CHECK(contains(validated.output, "The input unchanged earns the credits of 'data/10', 'data/2'"));
  const Lab meant(edited(edited(kByWeight, "kind: files", "kind: files, absolute: 4.9"),
                         "  cases:", "  may_pass: input\n  cases:"),
                  sets());
  CHECK(test::warpmark({"validate", meant.string()}).status == 0);
}

TEST_CASE("a lab builds by its own CMake, with the student's file laid over it") {
  const Lab lab(R"(program:
  toolchain: cpp
  files: [src/twice.cpp]
  harness: [lab]
  build: cmake
  cases: [{each: tests/*.in, input_file: "{file}", expected: {stdout: "{stem}.out"}}]
checks: [{kind: output}]
)",
                {{"lab/CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.16)\nproject(lab CXX)\nadd_executable(lab "
                  "main.cpp src/twice.cpp)\n"},
                 {"lab/main.cpp",
                  "#include <stdio.h>\nint twice(int);\nint main() { int x; while (scanf(\"%d\", "
                  "&x) == 1) printf(\"%d\\n\", twice(x)); }"},
                 {"lab/src/twice.cpp", "int twice(int x) { return 2 * x; }"},
                 {"tests/a.in", "4 5"},
                 {"tests/a.out", "8 10"}});
  CHECK(score_and_verdict(lab.mark({{"twice.cpp", "int twice(int x) { return x + x; }"}})) ==
        "10 -");
  CHECK(score_and_verdict(lab.mark({{"twice.cpp", "int twice(int x) { return x; }"}})) ==
        "0 wrong-output");
}

TEST_CASE("a release with a recording of format 1 still checks") {
  const std::string release = source_path("tests/data/labs/recorded");
  CHECK(
      test::warpmark({"check", release, source_path("tests/data/labs/hidden-data/spec/reference")})
          .status == 0);
  CHECK(test::warpmark({"check", release, source_path("tests/data/labs/hidden-data/spec/template")})
            .status == 1);
}

}  // TEST_SUITE("case_files")
