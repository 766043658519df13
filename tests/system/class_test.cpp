#include <doctest/doctest.h>

#include <cstdlib>

#include "fixtures.hpp"

#include "on_card.hpp"

TEST_SUITE("class") {

using namespace warpmark;
using namespace warpmark::test;

TEST_CASE("a submission gets exactly its expected findings") {
  const char* name = std::getenv("SUBMISSION");
  REQUIRE_MESSAGE(name, "ctest names the submission in SUBMISSION, such as first/s01");
  const fs::path folder = source_path("tests/data/classes") / name;
  const char* device = std::getenv("DEVICE");
  const bool on_card = device != nullptr && std::string(device) == "gpu";
  if (on_card && !has_card()) return;
  // Only the huge case shows an overflow; on the virtual GPU, large_cases_test.cpp runs it.
  const bool quick = !on_card || std::getenv("QUICK") != nullptr;
  const std::string expected = expected_verdict(name, quick);

  result::Part marks = on_card ? mark_on_card(name, folder, gpus(), quick) : mark_part("4", folder);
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

}  // TEST_SUITE("class")
