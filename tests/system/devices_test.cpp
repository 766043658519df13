#include <doctest/doctest.h>

#include <algorithm>

#include "marking/pipeline/marking.hpp"
#include "marking/report/json.hpp"
#include "on_card.hpp"
#include "support/text.hpp"

TEST_SUITE("devices") {

using namespace warpmark;
using namespace warpmark::test;

TEST_CASE("without a GPU, asking for one is not-run with the reason, and paper is still marked") {
  // This hides a card, where there is one.
  const std::string none = "CUDA_VISIBLE_DEVICES=";
  const Folder folder(
      {{"scale.cu", reference_file("scale.cu")}, {"answers.yaml", reference_file("answers.yaml")}});
  const Command check =
      test::warpmark({"check", "gpus", folder.string(), "--part", "1,4", "--device", "gpu"}, none);
  CHECK(contains(check.output, "16 / 46 (30 undecided)"));
  for (const Command& command :
       {check, test::warpmark({"run", folder.string(), "--device", "gpu"}, none),
        test::warpmark({"sweep", "gpus", folder.string(), "--device", "gpu"}, none)}) {
    CHECK(command.status == 3);
    CHECK(contains(command.output + command.errors, "NVIDIA driver"));
    CHECK_FALSE(contains(command.output + command.errors, "Simulated"));
  }
}

TEST_CASE("a speed is not judged on the virtual GPU, and evidence gives the same marks unrun") {
  const TimedSpec copy;
  copy.edit("gpus/4-benchmark.yaml", "size: 2^24", "size: 2^12");
  const Folder folder(
      {{"scale.cu", edited(reference_file("scale.cu"), "GB/s\\n", "GB/s \\xE9\\n")}});
  cache::Evidence evidence;
  std::vector<std::string> steps;
  const auto mark = [&] {
    steps.clear();
    return pipeline::mark(copy.load(), submission::open_folder(folder.path()),
                          {{"4"},
                           true,
                           0,
                           "gpus",
                           [&](const std::string& step) { steps.push_back(step); },
                           plan::Device::Virtual,
                           &evidence});
  };
  const result::Result first = mark();
  CHECK(contains(verdict_of(first.parts.at(0)),
                 "- Not run: the computation's speed is measured on a real GPU"));
  CHECK(first.pending() == 3);
  CHECK(steps.at(0) == "building");

  const cache::Evidence complete = evidence;
  CHECK(report::to_json(mark()) == report::to_json(first));
  CHECK(std::ranges::count(steps, "building") == 0);

  evidence.rbegin()->second = "damaged";
  CHECK(report::to_json(mark()) == report::to_json(first));
  CHECK(evidence.rbegin()->second == complete.rbegin()->second);
}

}  // TEST_SUITE("devices")
