#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("data_doubts") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// The marks for the reference's answers, data and plots with these changes. "-" takes a file away.
result::Part marks_after(const std::string& part, Files files) {
  for (const char* name :
       {"answers.yaml", "block_size.csv", "block_size.svg", "problem_size.csv", "problem_size.svg"})
    files.emplace(name, reference_file(name));
  std::erase_if(files, [](const auto& file) { return file.second == "-"; });
  return mark_files(part, files);
}

std::string verdict_after(const std::string& part, const Files& files) {
  return verdict_of(marks_after(part, files));
}

/// Nothing is lost, and a review holds the words.
void expect_held(const std::string& part, const Files& files, const std::string& words) {
  CAPTURE(words);
  const result::Part marks = marks_after(part, files);
  CHECK(codes_of(marks.findings) == "-");
  CHECK(marks.score() + marks.pending() == marks.max_score);
  CHECK(std::ranges::any_of(marks.reviews, [&](const result::Finding& review) {
    return contains(review.message, words);
  }));
}

/// The reference's rows in another form: {0} is x, {1} the kernel, {2} the next cell, {3} the
/// kernel's time and {4} the row's number.
std::string rewritten(const std::string& file, const std::string& heading,
                      const std::string& form) {
  const std::vector<std::string> lines = split(trim(reference_file(file)), '\n');
  std::string text = heading + "\n";
  for (size_t i = 1; i < lines.size(); ++i) {
    const std::vector<std::string> cells = split(lines[i], ',');
    text += fmt::format(fmt::runtime(form + "\n"), cells[0], cells[1], cells[2],
                        16000 / std::stod(cells[1]), i);
  }
  return text;
}

Files blocks_as(const std::string& heading, const std::string& form) {
  return {{"block_size.csv", rewritten("block_size.csv", heading, form)}};
}

Files sizes_as(const std::string& heading, const std::string& form) {
  return {{"problem_size.csv", rewritten("problem_size.csv", heading, form)}};
}

const std::string kThreeRows = "8,38.9\n16,77.7\n32,155\n";

}  // namespace

TEST_CASE("a fault under a guessed column or unit goes to a marker, who is told the guess") {
  expect_held("5", blocks_as("threads,t_kernel,bw_kernel", "{0},{3},{1}"), "'bw_kernel'");
  expect_held("5", blocks_as("threads,kernel,bandwidth [GB/s]", "{0},{3},{1}"), "'bandwidth");
  expect_held("5", blocks_as("block_size,threads,kernel [GB/s]", "{0},{0}00,{1}"), "'block_size'");
  expect_held("5", blocks_as("threads,kernel std [GB/s],kernel mean [GB/s]", "{0},1.2,{1}"),
              "'kernel mean");
  expect_held("5", blocks_as("threads,bandwidth", "{0},{1}e9"), "in GB/s");
  expect_held("5", blocks_as("threads,kernel\n-,MB/s", "{0},{1}e3"), "in GB/s");
  expect_held("6", sizes_as("n,memcpy [GB/s],scale [GB/s]", "{0},{2},{1}"), "'scale [GB/s]'");
  expect_held("6", sizes_as("log(size),kernel [GB/s],d2h [GB/s]", "{4},{1},{2}"), "'log(size)'");
}

TEST_CASE("a fault after rows were dropped, cut or merged goes to a marker") {
  const std::string sizes = reference_file("problem_size.csv");
  expect_held("6", {{"problem_size.csv", replace_all(sizes, "000000,", "M,")}}, "left out");
  expect_held("6", {{"problem_size.csv", replace_all(sizes, "000000,", ",000,000,")}}, "was cut");
  expect_held("5", blocks_as("threads,kernel [GB/s]", "{0},{1}\n{0},{1}e1"), "merged");
}

TEST_CASE("a guess that cannot explain a fault does not hold it back") {
  CHECK(contains(codes_of(marks_after("5", {{"block_size.csv", kThreeRows}}).findings),
                 "data-too-short"));
  CHECK(verdict_after("5", blocks_as("threads per block,time [ms],kernel [GB/s]",
                                     "{0},{3},{1}e1")) == "data-impossible");
  Files files = blocks_as("threads,bandwidth", "{0},{1}");
  CHECK(verdict_after("5", files) == "-");
  files["answers.yaml"] = "5: {block_size: 32, threads: 5376}";
  CHECK(verdict_after("5", files) == "at-odds-with-data");
}

TEST_CASE("a fuller table holds back a short one, and an old one is no rival") {
  expect_held("5",
              {{"block_size.csv", "threads,kernel [GB/s]\n" + kThreeRows},
               {"results_full.csv", reference_file("block_size.csv")}},
              "results_full.csv");
  for (const char* name : {"block_size_old.csv", "backup/block_size.csv"})
    CHECK(verdict_after("5", {{name, "threads,kernel [GB/s]\n" + kThreeRows}}) == "-");
}

TEST_CASE("data in a log, a script, or a file for each run is not missing") {
  const Files forms{
      {"slurm-12.out", rewritten("block_size.csv", "", "threads={0} kernel: {1} GB/s")},
      {"results.json", rewritten("block_size.csv", "[", "{{\"threads\": {0},\n\"bw\": {1}}},")},
      {"plot.py", "x = [32, 64, 128, 256, 512, 1024]\ny = [155, 304, 519, 634, 652, 652]\n"}};
  for (const auto& [name, text] : forms)
    expect_held("5", {{"block_size.csv", "-"}, {name, text}}, name);
  Files runs{{"block_size.csv", "-"}};
  for (int threads = 32; threads <= 1024; threads *= 2)
    runs[fmt::format("runs/bs_{}.txt", threads)] = "kernel 651.7 GB/s\n";
  expect_held("5", runs, "runs/bs_");
}

TEST_CASE("data and plots in a build folder count where there are no others") {
  Files files{{"build/CMakeCache.txt", "x"},
              {"build/block_size.csv", "threads,kernel [GB/s]\n" + kThreeRows},
              {"build/block_size.svg", reference_file("block_size.svg")},
              {"block_size.svg", "-"}};
  CHECK(verdict_after("5", files) == "-");
  files["block_size.csv"] = "-";
  files["build/block_size.csv"] = reference_file("block_size.csv");
  CHECK(verdict_after("5", files) == "-");
}

TEST_CASE("a plot in a text, or in one figure for two parts, is not missing") {
  const Files texts{{"README.md", "![p](data:image/png;base64,iVBORw0KGgo=)"},
                    {"notes.md", "## Plots\n\nhttps://example.org/a\n"},
                    {"bars.txt", "  8 |#\n 16 |###\n 32 |#######\n 64 |###########\n"}};
  for (const auto& [name, text] : texts)
    expect_held("5", {{"block_size.svg", "-"}, {name, text}}, name);
  CHECK(verdict_after("5", {{"block_size.svg", "-"},
                            {"README.md", "See https://example.org.\n![p](block_size.png)"}}) ==
        "missing-file");
  const std::string figure = reference_file("block_size.svg");
  for (const auto& [part, name] :
       Files{{"5", "block_size_and_problem_size.svg"}, {"6", "part5_part6.svg"}})
    expect_held(part, {{"block_size.svg", "-"}, {"problem_size.svg", "-"}, {name, figure}}, name);
}

TEST_CASE("a copy of the other plot, a document and an empty file are called what they are") {
  expect_held("6", {{"problem_size.svg", reference_file("block_size.svg")}}, "same picture");
  const std::string text = pdf_of("BT (a) Tj ET");
  expect_held("6", {{"problem_size.svg", "-"}, {"Problem Set.pdf", text}}, "Problem Set.pdf");
  const result::Part marks = marks_after("6", {{"problem_size.svg", ""}});
  REQUIRE(verdict_of(marks) == "plot-invalid");
  CHECK(marks.findings[0].message == "The plot is an empty file.");
}

}  // TEST_SUITE("data_doubts")
