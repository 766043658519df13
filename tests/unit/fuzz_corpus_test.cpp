#include <doctest/doctest.h>

#include <map>

#include "fixtures.hpp"
#include "targets.hpp"

TEST_SUITE("fuzz_corpus") {

using namespace warpmark;

TEST_CASE("the fuzzers' seeds are understood, and what they once found does no harm") {
  const std::map<std::string, bool (*)(std::string_view)> targets{
      {"answers", fuzz::answers}, {"expression", fuzz::expression},
      {"outputs", fuzz::outputs}, {"protocol", fuzz::protocol},
      {"ptx", fuzz::ptx},         {"quantity", fuzz::quantity},
      {"report", fuzz::report}};
  const fs::path corpus = test::source_path("tests/data/fuzz");
  for (const fs::path& file : regular_files(corpus)) {
    INFO(file.string());
    bool understood = false;
    CHECK_NOTHROW(understood = targets.at(file.parent_path())(read_file(corpus / file)));
    if (file.filename().string().starts_with("seed")) CHECK(understood);
  }
}

}  // TEST_SUITE("fuzz_corpus")
