#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "on_card.hpp"
#include "support/text.hpp"

TEST_SUITE("gpu") {

using namespace warpmark;
using namespace warpmark::test;

TEST_CASE("programs that differ on hardware get their verdicts") {
  if (!has_card()) return;
  const TimedSpec copy;
  const spec::Assignment timed = copy.load();
  const char* only = std::getenv("VARIANT");
  for (const Variant& variant : card_variants()) {
    if (only && variant.name != only) continue;
    INFO(variant.name);
    const Folder folder({{"scale.cu", variant.source}});
    CHECK(verdict_of(mark_on_card("variants/" + variant.name, folder.path(),
                                  variant.is_timed ? timed : gpus(), true)) == variant.verdict);
  }
}

TEST_CASE("run measures launches, and finds an overrun that hits nothing") {
  if (!has_card()) return;
  const Folder folder({{"scale.cu", edited(reference_file("scale.cu"), "i < size; i += stride",
                                           "i <= size; i += stride")}});
  const Command run = test::warpmark({"run", folder.string(), "--device", "gpu", "--json",
                                      folder.string() + "/run.json", "--", "1001", "3", "2", "64"});
  CHECK(run.status == 1);
  CHECK(contains(run.output, "kernel (total)"));
  CHECK(contains(run.errors, "Measured on the "));
  const auto json = nlohmann::json::parse(read_file(folder.path() / "run.json"));
  CHECK(json["findings"].back()["code"] == "out-of-bounds");
  CHECK(json["findings"].back()["line"] == 15);
  REQUIRE(json["launches"].size() == 4);
  CHECK(json["launches"][3]["seconds"] > 0);
  CHECK(json["launches"][3]["global_load_sectors"] == 251);
}

TEST_CASE("a sweep goes on from its record, and starts anew for other sources") {
  if (!has_card()) return;
  const SpecCopy copy;
  copy.edit("gpus/5-block-size.yaml",
            "[8, 16, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 384, 512, 640, 768, 896, "
            "most_threads]",
            "[32, 256]");
  copy.edit("gpus/assignment.yaml", "block_sweep_size: 32e6", "block_sweep_size: 4e6");
  const Folder folder({{"scale.cu", reference_file("scale.cu")}});
  const auto sweep = [&](const char* device) {
    return test::warpmark(
        {"sweep", copy.assignment(), folder.string(), "--part", "5", "--device", device},
        "SLURM_JOB_ID=4711");
  };
  const auto record = [&] {
    return nlohmann::json::parse(read_file(folder.path() / "block_size.json"));
  };
  REQUIRE(sweep("gpu").status == 0);
  CHECK(read_file(folder.path() / "block_size.csv").ends_with(",measured\n"));
  CHECK(record()["jobs"][0]["id"] == "4711");
  CHECK(sweep("virtual").status == 2);

  auto cut_off = record();
  while (cut_off["runs"].back()["arguments"] != cut_off["runs"][0]["arguments"])
    cut_off["runs"].erase(cut_off["runs"].size() - 1);
  write_file(folder.path() / "block_size.json", cut_off.dump());
  CHECK(contains(sweep("gpu").output, "1 point comes from an earlier sweep"));
  CHECK(record()["runs"][0] == cut_off["runs"][0]);
  CHECK(record()["jobs"].size() == 2);

  write_file(folder.path() / "scale.cu", reference_file("scale.cu") + "\n");
  CHECK_FALSE(contains(sweep("gpu").output, "earlier sweep"));
  CHECK(record()["sources_sha256"] != cut_off["sources_sha256"]);
}

}  // TEST_SUITE("gpu")
