#include <doctest/doctest.h>
#include <sched.h>

#include <set>

#include "archives.hpp"
#include "graded_class.hpp"
#include "support/text.hpp"

TEST_SUITE("threads") {

using namespace warpmark;

namespace {

/// Nothing where the toolchain is not installed.
std::optional<result::Part> marks_of(const std::string& name) {
  static const spec::Assignment assignment =
      spec::load_assignment(test::source_path("tests/data/threads/spec"));
  result::Part marks =
      test::mark_part("1", test::source_path("tests/data/threads/" + name), true, assignment);
  if (test::codes_of(marks.not_run) != "missing-toolchain") return marks;
  test::skip("there is no clang with OpenMP and ThreadSanitizer");
  return std::nullopt;
}

}  // namespace

TEST_CASE("right idioms are no races") {
  const auto marks = marks_of("idioms");
  if (!marks) return;
  CHECK(test::verdict_of(*marks) == "-");
  CHECK(marks->score() == 10);
}

TEST_CASE("a race between two short tasks is found, with both lines") {
  const auto marks = marks_of("short_tasks");
  if (!marks) return;
  REQUIRE(test::verdict_of(*marks) == "data-race");
  const result::Finding& race = marks->findings.front();
  CHECK(race.file == "main.cpp");
  CHECK(std::set{race.line, race.other_line} == std::set{11, 13});
}

TEST_CASE("with too few cores, grade gives no mark unless scaling is left out for everyone") {
  test::GradedClass course(test::Files{});
  for (const auto& [name, content] : test::files_in(test::source_path("reference/openmp")))
    write_file(course.download() / "ada" / name, content);
  course.assignment = "openmp";
  course.options = {"--part", "5"};
  course.environment = "taskset -c " + std::to_string(sched_getcpu());
  course.grade();
  const std::string queue = course.run("review").output;
  if (contains(course.read("results/ada.json"), "missing-toolchain"))
    return test::skip("there is no clang with OpenMP and ThreadSanitizer");
  CHECK(course.marks() == "ada=:not-run");
  CHECK_MESSAGE(contains(queue, "needs 4 cores, and this machine has 1"), queue);
  CHECK(course.grade({"--no-scaling"}).status == 0);
  CHECK(course.cell("ada", "status") == "passed");
  CHECK(contains(course.read("feedback/ada.html"), "left out for everyone"));
}

}  // TEST_SUITE("threads")
