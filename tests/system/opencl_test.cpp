// The watcher's order of commands. `validate portability` covers the check kinds.
#include <doctest/doctest.h>

#include "fixtures.hpp"

TEST_SUITE("opencl") {

using namespace warpmark;

TEST_CASE("a program gets its results exactly if it has all its waits") {
  const fs::path folder = test::source_path("tests/data/opencl");
  const result::Part marks = test::mark_part("1", folder, true, spec::load_assignment(folder));
  if (test::codes_of(marks.not_run) == "missing-toolchain") return test::skip("there is no OpenCL");
  INFO((marks.findings.empty() ? "" : marks.findings.front().observed));
  CHECK(test::verdict_of(marks) == "-");
}

}  // TEST_SUITE("opencl")
