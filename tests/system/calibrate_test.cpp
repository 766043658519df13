#include <doctest/doctest.h>

#include "execution/runner/microbenchmarks.hpp"
#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("calibrate") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

std::string recording() { return source_path("tests/data/h100-calibration.txt"); }

}  // namespace

TEST_CASE("the file that calibrate writes runs the virtual GPU at the card's pace") {
  const Folder folder(Files{{"scale.cu", reference_file("scale.cu")}});
  const std::string machine = folder.path() / "lab.yaml";
  REQUIRE(
      test::warpmark({"calibrate", "--from", recording(), "--out", machine, "--name", "Lab card"})
          .status == 0);
  const Command run = test::warpmark({"run", folder.string(), "--machine", machine, "--fast", "--",
                                      "10000000", "4", "132", "256"});
  CHECK(run.status == 0);
  CHECK(contains(run.errors, "Lab card"));
  const std::vector<std::string> kernel = split_words(split(run.output, '\n').at(1));
  // As 132 blocks of 256 threads have in h100-scale.csv.
  CHECK(std::stod(kernel.at(4)) == doctest::Approx(1098).epsilon(0.08));
}

TEST_CASE("calibrate replaces no file unless it is told to") {
  const Folder folder(Files{{"mine", "by hand"}});
  const std::string mine = folder.path() / "mine";
  const std::string fresh = folder.path() / "fresh";
  const Command refused = test::warpmark({"calibrate", "--from", recording(), "--out", mine});
  CHECK(refused.status == 2);
  CHECK(contains(refused.errors, "--overwrite"));
  CHECK(test::warpmark({"calibrate", "--raw", mine, "--out", fresh}).status == 2);
  CHECK(test::warpmark({"calibrate", "--raw", fresh, "--out", fresh}).status == 2);
  CHECK(read_file(mine) == "by hand");
  CHECK(test::warpmark({"calibrate", "--from", recording(), "--out", mine, "--overwrite"}).status ==
        0);
  CHECK(read_file(mine) ==
        test::warpmark({"calibrate", "--from", recording(), "--out", "-"}).output);
}

TEST_CASE("without a card, calibrate is not run and writes nothing") {
  const Folder folder;
  const Command command =
      test::warpmark({"calibrate", "--out", folder.path() / "card.yaml"}, "CUDA_VISIBLE_DEVICES=");
  CHECK(command.status == 3);
  CHECK(contains(command.errors, "NVIDIA driver"));
  CHECK(!contains(command.errors, "--device"));
  CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("the microbenchmarks build for the oldest card") {
  const Folder folder;
  runner::build_microbenchmarks(builder::Toolchain(75, {}), folder.path());
  CHECK(contains(read_file(folder.path() / "calibrate"), ".target sm_75"));
}

}  // TEST_SUITE("calibrate")
