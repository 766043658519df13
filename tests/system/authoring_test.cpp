#include <doctest/doctest.h>
#include <fmt/format.h>

#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("authoring") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// The guide as one script: a block after a file's name is written there, and an sh block is run.
std::string script_of(const std::string& guide) {
  std::string script = "set -e\n";
  std::string file;
  std::string opening;
  for (const std::string& line : split(guide, '\n')) {
    if (opening.empty() && line.starts_with("```")) {
      opening = line;
      if (!file.empty()) script += fmt::format("cat >{} <<'END'\n", file);
    } else if (line == "```") {
      if (!file.empty()) script += "END\n";
      opening = file = "";
    } else if (!opening.empty() && (!file.empty() || opening == "```sh")) {
      script += line + "\n";
    } else if (line.starts_with("`stencil/") && line.ends_with("`:")) {
      file = line.substr(1, line.size() - 3);
    }
  }
  return script;
}

}  // namespace

TEST_CASE("a new assignment is valid at once") {
  const Folder home;
  const std::string folder = home.path() / "week 1: vectors";
  REQUIRE(test::warpmark({"new", folder}).status == 0);
  const Command validated = test::warpmark({"validate", folder, "--quick", "--strict"});
  CAPTURE(validated.output + validated.errors);
  CHECK(validated.status == 0);
  CHECK(contains(validated.output, "✓ Solution 'no guard' gets out-of-bounds"));
  CHECK(spec::load_assignment(folder).name == "week 1: vectors");
  CHECK(read_file(folder + "/schema.json") == test::warpmark({"schema"}).output);
  CHECK(test::warpmark({"new", folder}).status == 2);
}

TEST_CASE("the guide's example works as it is written") {
  const Folder home(Files{{"guide.sh", script_of(read_file(source_path("docs/authors.md")))}});
  const Command guide =
      shell(fmt::format("cd {} && PATH={}:$PATH bash guide.sh", shell_word(home.string()),
                        shell_word(helper_directory().parent_path().string())));
  CAPTURE(guide.output + guide.errors);
  REQUIRE(guide.status == 0);
  CHECK(contains(guide.output, "✓ Solution 'reads past the end' gets out-of-bounds"));
  CHECK(contains(guide.output, "stencil is valid."));
  CHECK(contains(guide.output, "No answer to 1a, 1b, 1c."));
  CHECK(contains(guide.output, "This is a self-check and no mark."));
  CHECK(contains(read_file(home.path() / "marks/grades.csv"), "ada,ada,0,20,failed"));
}

}  // TEST_SUITE("authoring")
