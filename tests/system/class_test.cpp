#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>

#include "fixtures.hpp"
#include "support/text.hpp"

using namespace warpmark;
using namespace warpmark::test;

TEST_SUITE_BEGIN("class");

TEST_CASE("a submission gets exactly its expected findings") {
  const char* name = std::getenv("SUBMISSION");
  REQUIRE_MESSAGE(name, "ctest names the submission in SUBMISSION, such as first/s01");
  const fs::path folder = source_path("tests/data/classes") / name;
  const auto rows = read_tsv(folder.parent_path() / "expected.tsv");
  const auto row =
      std::ranges::find_if(rows, [&](const auto& each) { return each[0] == folder.filename(); });
  REQUIRE(row != rows.end());
  std::vector<std::string> codes = split(row->at(2), '+');
  std::ranges::sort(codes);
  // Only the huge case shows an overflow; large_cases_test.cpp runs it.
  const std::string expected = codes[0] == "index-overflow" ? "-" : join(codes, "+");

  result::Part marks = mark_part("4", folder);
  // A build that only CUDA 13 breaks is a finding, and is shown to a marker as well.
  std::erase_if(marks.reviews, [](const auto& review) { return review.code == "older-toolkit"; });
  CHECK(verdict_of(marks) == expected);
  CHECK((marks.score() == 30) == (expected == "-"));
  for (const result::Finding& finding : marks.findings) {
    CHECK_FALSE(finding.hint.empty());
    CHECK_FALSE(finding.reproduce.empty());
    if (finding.code != "missing-file" && finding.code != "no-kernel")
      CHECK_FALSE(finding.source.empty());
  }
}
