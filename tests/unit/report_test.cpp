#include <doctest/doctest.h>

#include <pugixml.hpp>

#include "fixtures.hpp"
#include "marking/report/html.hpp"
#include "marking/report/json.hpp"
#include "marking/report/svg.hpp"
#include "marking/report/terminal.hpp"
#include "support/text.hpp"

TEST_SUITE("report") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

result::Result sample(const std::string& text) {
  result::Part part{"4", "The benchmark", 30};
  part.findings.push_back({"no-grid-stride", text, "scale.cu", 7, "all", "some", "Loop.", 8,
                           "a[i] *= 2;", "warpmark check gpus ."});
  part.items.push_back({"1a", result::Status::Passed, 2, 2, text, text});
  part.charts.push_back(
      {text, text, "x", "y", true, {{text, {{1, 0}, {1e9, 650, true}}, 696, "limit"}}});
  part.timeline = {text, {{result::Timeline::Kernels, text, 0, 1e-3}}};
  part.pictures.push_back({"plot.svg", "image/svg+xml", "<svg><script/></svg>"});
  return {"gpus", "GPUs", "work", false, 0, {part}};
}

}  // namespace

TEST_CASE("a finding shows its line, both values, a hint and a command") {
  CHECK(report::to_text(sample("Skipped."), {false, 40}) ==
        "gpus: GPUs · work\n\n"
        "Part 4  The benchmark            22 / 30\n"
        "  ✓ 1a  Skipped.\n\n"
        "  ✗ no-grid-stride  −8\n"
        "    Skipped.\n"
        "    scale.cu:7 │ a[i] *= 2;\n"
        "    expected  all\n"
        "    observed  some\n"
        "    hint      Loop.\n"
        "    check it  warpmark check gpus .\n\n"
        "Total                            22 / 30\n");
  CHECK(contains(report::to_text(sample("Skipped."), {true, 40}), "\x1B[1;31m✗ no-grid-stride"));
}

TEST_CASE("a student's text stays text") {
  const result::Result result = sample("<script>\"&\xFF");
  const std::string page = report::to_html(result);
  CHECK_FALSE(contains(page, "<script"));
  CHECK(contains(page, "&lt;script&gt;&quot;&amp;\uFFFD"));
  CHECK(contains(page, "data:image/svg+xml;base64,PHN2Zz48c2NyaXB0Lz48L3N2Zz4="));
  CHECK(contains(report::to_json(result), "<script>\\\"&\uFFFD"));
  CHECK(printable(std::string("a\0\x1B[2J\xC2\x9B", 8)) == "a\uFFFD\uFFFD[2J\uFFFD");
}

TEST_CASE("a plot is well-formed, labelled and finite") {
  const std::string svg = report::to_svg(sample("title").parts[0].charts[0]);
  pugi::xml_document document;
  CHECK(document.load_string(svg.c_str()).status == pugi::status_ok);
  for (const char* label : {">title<", ">x<", ">y<", ">limit<", ">extrapolated<", ">10⁹<"})
    CHECK(contains(svg, label));
  CHECK_FALSE((contains(svg, "nan") || contains(svg, "inf")));
}

TEST_CASE("a part never goes below zero, and undecided credits are neither given nor lost") {
  result::Part part{"4", "", 1};
  part.findings.assign(7, {.credits = 0.1});
  part.reviews.push_back({.credits = 5});
  CHECK(part.score() == 0);
  CHECK(part.pending() == 0.3);
  CHECK(part.status() == result::Status::Review);
}

}  // TEST_SUITE("report")
