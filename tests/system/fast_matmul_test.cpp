#include <doctest/doctest.h>

#include "fixtures.hpp"
#include "marking/pipeline/marking.hpp"
#include "support/text.hpp"

TEST_SUITE("fast_matmul") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// Marks the rows of the table whose folder has this word.
void expect_credits_of_the_card(const std::string& word) {
  const spec::Assignment assignment = spec::load_assignment("fast-matmul");
  cache::Evidence evidence;
  for (const std::vector<std::string>& row :
       read_table(source_path("tests/data/h200-fast-matmul.tsv"))) {
    if (!contains(row[0], word)) continue;
    CAPTURE(row[0]);
    const pipeline::Options options{.parts = {row[1]}, .evidence = &evidence};
    const result::Part marks =
        pipeline::mark(assignment, submission::open_folder(source_path(row[0])), options)
            .parts.at(0);
    CHECK(marks.score() == std::stod(row[4]));
    REQUIRE(marks.figures.size() == 1);
    CHECK(contains(marks.figures[0].text, "times cuBLAS's time"));
    CHECK(marks.figures[0].ratio == doctest::Approx(std::stod(row[3])).epsilon(0.2));
  }
}

}  // namespace

TEST_CASE("the reference earns what it did on an H200") { expect_credits_of_the_card("reference"); }

TEST_CASE("long: so does each step of the ladder") {
  expect_credits_of_the_card("solutions");
  expect_credits_of_the_card("template");
}

TEST_CASE("long: a call of cuBLAS earns nothing") {
  const Folder folder(
      Files{{"sgemm.cu", read_file(source_path("reference/fast-matmul/sgemm_by_cublas.cu"))}});
  const result::Part marks =
      pipeline::mark(spec::load_assignment("fast-matmul"), submission::open_folder(folder.path()),
                     {.parts = {"2"}})
          .parts.at(0);
  CHECK(contains(codes_of(marks.findings), "forbidden-library"));
  CHECK(marks.score() == 0);
}

}  // TEST_SUITE("fast_matmul")
