#include <doctest/doctest.h>

#include "fixtures.hpp"
#include "sandbox/sandbox.hpp"
#include "support/text.hpp"

TEST_SUITE("large_cases") {

using namespace warpmark;
using namespace warpmark::test;

TEST_CASE("where memory is short, the huge case is not run and --quick is offered") {
  const SpecCopy copy;
  copy.edit("gpus/4-benchmark.yaml", "needs_memory: 9 GB", "needs_memory: 9 PB");
  const result::Part marks = mark_part("4", source_path("reference/gpus"), false,
                                       spec::load_assignment(copy.assignment()));
  CHECK(marks.status() == result::Status::NotRun);
  CHECK(marks.score() == 28);
  CHECK(marks.pending() == 2);
  CHECK(contains(marks.not_run.at(0).message, "--quick"));
}

TEST_CASE("the huge case finds 32-bit counts and passes the reference") {
  if (sandbox::available_memory() < 10 * kGiB)
    return test::skip("the huge case needs 10 GiB of free memory");
  CHECK(verdict_of(mark_part("4", source_path("tests/data/classes/first/s16"), false)) ==
        "index-overflow");
  const Command full = test::warpmark({"check", "gpus", source_path("reference/gpus")});
  CHECK(full.status == 0);
  CHECK(contains(full.output, "100 / 100"));
}

TEST_CASE("long: it finds other overflows, and takes no coarse time for one") {
  if (sandbox::available_memory() < 10 * kGiB)
    return test::skip("the huge case needs 10 GiB of free memory");
  CHECK(verdict_of(mark_part("4", source_path("tests/data/classes/second/t25"), false)) ==
        "index-overflow");
  const std::string wrapping =
      edited(reference_file("scale.cu"), "upload, static_cast<double>(bytes)",
             "upload, static_cast<unsigned>(bytes)");
  CHECK(verdict_of(mark_part("4", Folder({{"scale.cu", wrapping}}).path(), false)) ==
        "index-overflow");
  // Its kernel time prints as 0.0 s, which says little but is not wrong.
  const std::string coarse =
      edited(edited(reference_file("scale.cu"), "%12.6f ms", "%.1f s"), "seconds * 1e3", "seconds");
  CHECK(verdict_of(mark_part("4", Folder({{"scale.cu", coarse}}).path(), false)) == "-");
}

}  // TEST_SUITE("large_cases")
