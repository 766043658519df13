#include <doctest/doctest.h>

#include "archives.hpp"
#include "graded_class.hpp"
#include "marking/spec/machine_file.hpp"
#include "support/text.hpp"

// What version 0.1.0 wrote has to work in every later one.
namespace warpmark::test {
TEST_SUITE("released") {
namespace {

fs::path released(const std::string& name) { return source_path("tests/data/released") / name; }

struct ReleasedClass : GradedClass {
  ReleasedClass() : GradedClass(files_in(released("hand-ins"))) {
    options = {"--part", "1,2,3,4", "--quick"};
    write_file(out() / "gradebook.sqlite", read_file(released("marks/gradebook.sqlite")));
  }
};

/// A student's folder, as `init` of a release makes it and then solved.
struct Solved : Folder {
  explicit Solved(const std::string& release) {
    REQUIRE(warpmark({"init", released(release), path()}).status == 0);
    for (const auto& [name, content] : files_in(released("own-spec/reference")))
      write_file(path() / name, content);
  }
};

}  // namespace

TEST_CASE("the gradebook opens with all marks, overrides and history") {
  const ReleasedClass course;
  const std::string history = course.run("history").output;
  for (const char* decision : {"t1  2/2c.single: 1.5 of 2\n    the plan is in the comment",
                               "t2  1/1d.single: 2 of 2\n    on the back of the sheet",
                               "t2  1/1d.single: withdrawn\n    wrong student",
                               "t1  penalty: 3 of 70\n    the upload failed once"})
    CHECK_MESSAGE(contains(history, decision), history);
  const Command exported = course.run("export");
  CHECK(exported.status == 3);
  CHECK_FALSE(contains(exported.output, "moved (changes.csv)"));
  CHECK(course.read("grades.csv") == read_file(released("grades.csv")));
  CHECK(course.field("1003", "/overrides/0/why") == "the plan is in the comment");
  CHECK(fs::exists(course.out() / "gradebook.sqlite.schema-1"));
}

TEST_CASE("the exports beside it count as warpmark's own, and are closed to other users") {
  const ReleasedClass course;
  const std::vector<std::string> exports{"grades.csv", "results/1001.json", "feedback/1002.html"};
  for (const std::string& file : exports) write_file(course.out() / file, "stale");
  write_file(course.out() / "canvas.csv", "mine");
  const fs::path annotated = course.out() / "feedback/1003.html";
  write_file(annotated, "edited an hour later");
  fs::last_write_time(annotated, fs::last_write_time(annotated) + std::chrono::hours(1));
  const std::string told = course.run("export").output;
  CHECK(told.find("is kept as") == told.rfind("is kept as 1003.kept-1.html"));
  CHECK(course.read("feedback/1003.kept-1.html") == "edited an hour later");
  for (const std::string& file : exports) CHECK(course.read(file) != "stale");
  for (const char* file :
       {"grades.csv", "results", "gradebook.sqlite", "gradebook.sqlite.schema-1"})
    CHECK((fs::status(course.out() / file).permissions() & fs::perms::others_all) ==
          fs::perms::none);
  CHECK(course.read("canvas.csv") == "mine");
  write_file(course.out() / "grades.csv", "mine");
  CHECK(contains(course.run("export").output, "is kept as grades.kept-1.csv"));
}

TEST_CASE("regrading gives the same marks") {
  const ReleasedClass course;
  const Command graded = course.grade();
  CHECK_MESSAGE(contains(graded.output, "No mark has moved."), graded.output, graded.errors);
  CHECK(course.read("grades.csv") == read_file(released("grades.csv")));
}

TEST_CASE("the spec validates") {
  const Command validated = warpmark({"validate", released("own-spec"), "--quick", "--strict"});
  CHECK_MESSAGE(validated.status == 0, validated.output, validated.errors);
}

TEST_CASE("the release gives a self-check, and the one for practice gives marks") {
  const Solved work("own-release");
  const Command checked = warpmark({"check", released("own-release"), work.path()});
  CHECK_MESSAGE(checked.status == 0, checked.output);
  write_file(work.path() / "answers.yaml", "1a: 2.4 GB\n");
  CHECK(contains(warpmark({"check", released("own-release"), work.path(), "--part", "1"}).output,
                 "No answer to 1b, 1c."));

  const Solved practice("own-practice");
  CHECK(contains(warpmark({"check", released("own-practice"), practice.path()}).output, "10 / 10"));
}

TEST_CASE("the machine file runs a program") {
  const fs::path machine = released("calibrated-machine.yaml");
  CHECK(spec::load_machine(machine).number("gpu.sms") == 132);
  const Folder folder(Files{{"main.cu", R"(#include <cstdio>
__global__ void greet() { printf("from the kernel\n"); }
int main() {
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  greet<<<1, 1>>>();
  cudaDeviceSynchronize();
  printf("%d SMs\n", card.multiProcessorCount);
})"}});
  const Command run = warpmark({"run", folder.path(), "--machine", machine});
  CHECK(run.status == 0);
  CHECK(run.output == "from the kernel\n132 SMs\n");
}
}  // TEST_SUITE("released")

}  // namespace warpmark::test
