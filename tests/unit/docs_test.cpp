#include <doctest/doctest.h>

#include <cstdlib>

#include "reference_pages.hpp"
#include "support/text.hpp"

TEST_SUITE("docs") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

std::vector<fs::path> manual_pages() {
  std::vector<fs::path> pages{source_path("README.md"), source_path("CHANGELOG.md")};
  for (const char* folder : {"docs", "grader"}) {
    for (const fs::path& file : regular_files(source_path(folder))) {
      if (file.extension() == ".md") pages.push_back(source_path(folder) / file);
    }
  }
  return pages;
}

bool has_heading(const fs::path& page, const std::string& anchor) {
  return std::ranges::any_of(split(read_file(page), '\n'), [&](std::string line) {
    if (!line.starts_with('#')) return false;
    std::erase_if(line, [](char c) {
      return !is_letter(c) && !is_digit(c) && !contains(" -_", {&c, 1});
    });
    return replace_all(lower(trim(line)), " ", "-") == anchor;
  });
}

}  // namespace

TEST_CASE("the generated reference is current") {
  for (const auto& [name, text] : reference_pages()) {
    const fs::path file = source_path("docs/reference") / name;
    if (std::getenv("WARPMARK_WRITE_DOCS")) write_file(file, text);
    const bool is_current = read_file(file) == text;
    CHECK_MESSAGE(is_current, name, " is stale. Run ./dev docs.");
  }
}

TEST_CASE("each link leads to a file, and to a heading that is there") {
  for (const fs::path& page : manual_pages()) {
    const std::string text = read_file(page);
    for (size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string link = text.substr(at + 2, text.find(')', at) - at - 2);
      if (contains(link, "://")) continue;
      const std::vector<std::string> parts = split(link, '#');
      const fs::path target = parts[0].empty() ? page : page.parent_path() / parts[0];
      const bool leads_there =
          fs::exists(target) && (parts.size() == 1 || has_heading(target, parts[1]));
      CHECK_MESSAGE(leads_there, page.string(), ": ", link);
    }
  }
}

}  // TEST_SUITE("docs")
