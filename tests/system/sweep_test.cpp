#include <doctest/doctest.h>

#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("sweep") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// A spec whose largest size no machine holds, which keeps the test quick and small.
struct UnreachableSize : SpecCopy {
  UnreachableSize() {
    edit("gpus/assignment.yaml", "size_sweep_largest: 1e9", "size_sweep_largest: 1e12");
    edit("gpus/assignment.yaml", "block_sweep_size: 32e6", "block_sweep_size: 4e6");
    edit("gpus/6-problem-size.yaml", "3e7, 1e8,", "");
  }
};

}  // namespace

TEST_CASE(
    "what sweep writes earns the data and plot credits, also for a program that checks itself") {
  const UnreachableSize copy;
  const Folder folder(
      {{"vec2.cu", read_file(source_path("tests/data/classes/first/s11/vec2.cu"))}});
  const Command sweep = test::warpmark({"sweep", copy.assignment(), folder.string()});
  CHECK(sweep.status == 0);
  CHECK(contains(sweep.output, "reused"));
  CHECK(contains(sweep.output, "size = 1000000000000 is extrapolated"));
  CHECK(read_file(folder.path() / "problem_size.csv").ends_with(",simulated and extrapolated\n"));
  CHECK(
      read_file(folder.path() / "block_size.csv").starts_with("threads,kernel [GB/s],source\n8,"));
  const spec::Assignment assignment = spec::load_assignment(copy.assignment());
  CHECK(mark_part("5", folder.path(), true, assignment).score() == 6);
  CHECK(mark_part("6", folder.path(), true, assignment).score() == 10);
}

TEST_CASE("a fault of part 4 that distorts the data costs nothing more, and a drawn plot is kept") {
  const UnreachableSize copy;
  const Folder folder({{"scale.cu", read_file(source_path("examples/faulty/scale.cu"))},
                       {"block_size.svg", reference_file("block_size.svg") + "<!-- mine -->"}});
  const Command sweep =
      test::warpmark({"sweep", copy.assignment(), folder.string(), "--part", "5"});
  REQUIRE(sweep.status == 0);
  CHECK(contains(sweep.output, "is kept as block_size.kept-1.svg."));
  CHECK(read_file(folder.path() / "block_size.kept-1.svg").ends_with("<!-- mine -->"));
  const result::Part marks = mark_part("5", folder.path());
  CHECK(marks.score() == 6);
  CHECK(marks.notes.at(0).follows_from == "no-grid-stride");
  write_file(folder.path() / "scale.cu", reference_file("scale.cu"));
  CHECK(contains(verdict_of(mark_part("5", folder.path())), "data-impossible"));
}

TEST_CASE("sweep keeps measured data, and says why a program gives none") {
  const Folder measured({{"block_size.csv", "threads,kernel [GB/s]\n32,150\n"},
                         {"a.cu", "int main() { return oops; }"}});
  CHECK(test::warpmark({"sweep", "gpus", measured.string()}).status == 2);
  const Command sweep = test::warpmark({"sweep", "gpus", measured.string(), "--overwrite"});
  CHECK(sweep.status == 1);
  CHECK(contains(sweep.output, "build-failed"));
  CHECK(read_file(measured.path() / "block_size.csv").ends_with("32,150\n"));
}

}  // TEST_SUITE("sweep")
