#include <doctest/doctest.h>

#include <cstdlib>

#include "fixtures.hpp"
#include "support/text.hpp"

using namespace warpmark;
using namespace warpmark::test;

TEST_SUITE_BEGIN("sample_programs");

TEST_CASE("a program gets exactly its expected status and deductions") {
  const char* name = std::getenv("PROGRAM");
  REQUIRE_MESSAGE(name, "ctest names a folder of tests/data/programs in PROGRAM");
  const fs::path data = source_path("tests/data/programs");
  std::vector<std::vector<std::string>> rows = read_table(data / "expected.tsv");
  std::erase_if(rows, [&](const auto& row) { return row[0] != name; });
  REQUIRE(rows.size() == 1);
  const std::vector<std::string>& row = rows[0];
  const result::Part marks =
      mark_part(row[2], data / name, true, spec::load_assignment(source_path("specs/" + row[1])));
  CAPTURE(verdict_of(marks));
  CHECK(result::name_of(marks.status()) == row[3]);
  std::vector<std::string> codes = split(row[4], ',');
  std::ranges::sort(codes);
  CHECK(codes_of(marks.findings) == join(codes, "+"));
  if (row[5] != "-") CHECK(contains(marks.findings.at(0).hint, row[5]));
}
