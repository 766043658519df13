#include <doctest/doctest.h>

#include "fixtures.hpp"
#include "support/text.hpp"
#include "toolchain/toolchain.hpp"

using namespace warpmark;
using namespace warpmark::test;

TEST_SUITE_BEGIN("recorded");

TEST_CASE("programs print on the virtual GPU what they printed on hardware") {
  int programs = 0;
  for (const fs::path& file : regular_files(source_path("tests/recorded"))) {
    if (file.extension() != ".cu") continue;
    ++programs;
    const fs::path source = source_path("tests/recorded") / file;
    const Command run = test::warpmark({"run", source, "--machine", "h100"});
    const std::vector<std::string> printed = split(run.output, '\n');
    const std::vector<std::string> recorded =
        split(read_file(fs::path(source).replace_extension(".txt")), '\n');
    CAPTURE(run.errors);
    REQUIRE(printed.size() == recorded.size());
    for (size_t i = 0; i < printed.size(); ++i) {
      // The recording is CUDA 13's; CUDA 12 has an error code of its own for a wrong launch.
      if (toolchain::Toolchain::cuda_major() < 13 && contains(printed[i], "InvalidConfiguration"))
        continue;
      CHECK(printed[i] == recorded[i]);
    }
  }
  CHECK(programs >= 5);
}
