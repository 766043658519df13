#include <doctest/doctest.h>

#include <cstdlib>

#include "fixtures.hpp"
#include "marking/pipeline/marking.hpp"
#include "support/text.hpp"

TEST_SUITE("sample_programs") {

using namespace warpmark;
using namespace warpmark::test;

TEST_CASE("each program gets exactly its expected status, deduction and hint") {
  const char* name = std::getenv("ASSIGNMENT");
  REQUIRE_MESSAGE(name, "ctest names a bundled assignment in ASSIGNMENT");
  const spec::Assignment assignment = spec::load_assignment(name);
  const fs::path data = source_path("tests/data/programs");
  cache::Evidence evidence;
  for (const std::vector<std::string>& row : read_table(data / "expected.tsv")) {
    if (row[1] != name) continue;
    const pipeline::Options options{.parts = {row[2]}, .quick = true, .evidence = &evidence};
    const result::Part marks =
        pipeline::mark(assignment, submission::open_folder(data / row[0]), options).parts.at(0);
    if (codes_of(marks.not_run) == "missing-toolchain") {
      skip(marks.not_run[0].message);
      continue;
    }
    INFO(row[0], ": ", verdict_of(marks));
    CHECK(result::name_of(marks.status()) == row[3]);
    CHECK(codes_of(marks.findings) == row[4]);
    if (row[5] != "-") CHECK(contains(marks.findings.at(0).hint, row[5]));
  }
}

}  // TEST_SUITE("sample_programs")
