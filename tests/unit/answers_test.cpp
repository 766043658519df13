#include <doctest/doctest.h>

#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("answers") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

result::Part mark_answers(const std::string& part, const std::string& text) {
  return mark_files(part, {{"answers.yaml", text}});
}

result::Status status_of(const std::string& id, const std::string& text) {
  for (const result::Item& item : mark_answers(id.substr(0, 1), text).items) {
    if (item.id == id) return item.status;
  }
  throw std::invalid_argument(id);
}

bool is_right(const std::string& id, const std::string& value) {
  return status_of(id, id + ": " + value) == result::Status::Passed;
}

/// The findings other than for what was left blank.
std::string causes(const std::string& part, const std::string& text) {
  result::Part marks = mark_answers(part, text);
  std::erase_if(marks.findings,
                [](const result::Finding& finding) { return finding.code == "missing-answer"; });
  return verdict_of(marks);
}

/// The items of the parts that did not pass, each with its status.
std::string not_passed(const std::string& assignment, const std::string& parts,
                       const std::string& text) {
  const spec::Assignment loaded = spec::load_assignment(source_path("specs") / assignment);
  const Folder folder(Files{{"answers.yaml", text}});
  std::vector<std::string> items;
  for (const std::string& part : split_words(parts)) {
    for (const result::Item& item : mark_part(part, folder.path(), true, loaded).items) {
      if (item.status == result::Status::Passed || item.remark == "no answer") continue;
      items.push_back(item.id + (item.status == result::Status::Review ? ":review" : ":failed"));
    }
  }
  return join(items, " ");
}

std::string written(const std::string& name) {
  return read_file(source_path("tests/data/answers/written") / (name + ".yaml"));
}

std::string both(const std::string& question, double single, double twice) {
  return question + ": {single: " + std::to_string(single) + ", double: " + std::to_string(twice) +
         "}\n";
}

}  // namespace

TEST_CASE("each sample file gets its expected marks") {
  const auto rows = read_table(source_path("tests/data/answers/expected.tsv"));
  REQUIRE(rows.size() >= 10);
  for (const auto& row : rows) {
    for (const int part : {1, 2, 3}) {
      CAPTURE(row[0]);
      CAPTURE(part);
      const result::Part marks =
          mark_answers(std::to_string(part), read_file(source_path("tests/data/answers") / row[0]));
      CHECK((marks.status() == result::Status::Review
                 ? "review"
                 : std::to_string(static_cast<int>(marks.score()))) == row[part]);
    }
  }
}

TEST_CASE("whole files pass as students write them, but for their hedges") {
  CHECK(not_passed("openmp", "1 2 3", written("openmp")).empty());
  CHECK(not_passed("portability", "1 2 3", written("portability")).empty());
  CHECK(not_passed("cuda-memory", "1 2 3 4", written("cuda-memory")).empty());
  CHECK(not_passed("distributed", "1 2 3", written("distributed")) == "1g:review");
  const result::Part hedged = mark_answers("1", written("gpus-hedged"));
  CHECK(hedged.pending() == 16);
  CHECK(status_of("3b.block", written("gpus-hedged")) == result::Status::Review);
}

TEST_CASE("the overhead follows from the student's own speed-up") {
  CHECK(not_passed("openmp", "1", "1a: 144/12.5 = 11.52\n1c: 200 - 144 = 56 s") == "1a:failed");
  CHECK(not_passed("openmp", "1", "1a: 9.6\n1c: 56 s") == "1c:failed");
}

TEST_CASE("what follows from either side of a hedge does not fail") {
  CHECK(not_passed("gpus", "1", "1b.single: 32.3 or 16.1\n1c.single: 64.4") == "1b.single:review");
}

TEST_CASE("a file's commas are read one way throughout") {
  const result::Part both_ways = mark_answers("1", written("gpus-comma-both-ways"));
  CHECK(both_ways.score() == 12);
  CHECK(both_ways.pending() == 0);
  const auto faults = [](const std::string& text) { return not_passed("gpus", "1 3", text); };
  INFO("where nothing tells, the better way counts for all");
  CHECK(faults("1b: {single: '32,256', double: '2,016'}").empty());
  CHECK(faults("1d: {single: '24,773', double: '1,548'}").empty());
  CHECK(faults("1b.single: 32,256\n1b.double: 2,016\n1d.double: 1,548") == "1d.double:failed");
  INFO("other numbers tell");
  CHECK(faults("1a.single: 9,83\n1d.double: 1,548") == "1d.double:failed");
  CHECK(faults("1a.single: 9,83\n1d.double: 1.548").empty());
  CHECK(faults("1a.single: 9,830.4 GFLOP/s\n1b.double: 2,016") == "1b.double:failed");
  CHECK(faults("1a.single: 9.83\n1b.double: 2,016") == "1b.double:review");
  INFO("a comma that only parts does not tell, and a count has no fraction");
  CHECK(faults("1d.double: 1,548\n3b.block: 128,8\n1a.single: max(4,2) * 2.4576").empty());
  CHECK(faults("1a.single: 9,83\n3a.threads: 40,000").empty());
}

TEST_CASE("answers in Markdown are read") {
  const std::string text =
      "# My answers\n## Question 1a\n- **single**: `9.83 TFLOP/s`\n* **double:** 4.92 TFLOP/s\n"
      "**1b**\n```yaml\nsingle: 32.3 TFLOP/s\n```\n### 1c) One node\nsingle: 129 TFLOP/s\n"
      "# 1c.double: 8.06 TFLOP/s\n";
  const result::Part marks = mark_answers("1", text);
  CHECK(marks.score() == 8);
  CHECK(marks.pending() == 0);
  CHECK(mark_part("1", Folder(Files{{"answers.yaml", "## 1a\n9.6\n1b) 60 %\n1c = 80 s\n"}}).path(),
                  true, spec::load_assignment(source_path("specs/openmp")))
            .score() == 6);
}

TEST_CASE("a heading below a blank is not its answer") {
  const std::string text = "2a:\n  single: 14 ms\n2b:\n  single:\nPart 1\n";
  CHECK(status_of("2b.single", text) == result::Status::Failed);
  CHECK(causes("2", text) == "-");
}

TEST_CASE("very long and deeply nested answers go to review") {
  const auto repeated = [](const std::string& text, int times) {
    return join(std::vector(times, text), "");
  };
  for (const std::string& text :
       {repeated("(", 4000) + "1 or 2" + repeated(")", 4000), repeated("1+(", 2000),
        repeated("1, so ", 1300), repeated("max(", 2000), repeated("\\frac{", 1000),
        repeated("9.83 ", 100'000)}) {
    CAPTURE(text.substr(0, 20));
    CHECK(not_passed("portability", "1", join({"1a: ", text, "\n1g.idle: ", text}, "")) ==
          "1a:review 1g.idle:review");
  }
  CHECK(not_passed("portability", "1", "1g.grid: " + repeated("32 76 ", 20'000)) ==
        "1g.grid:review");
}

TEST_CASE("a value is right up to the tolerance, or rounded to two digits") {
  CHECK(is_right("3a.bytes_in_flight", "484800 B"));
  CHECK_FALSE(is_right("3a.bytes_in_flight", "484801 B"));
  CHECK(is_right("2b.single", "1.1 ms"));
  CHECK_FALSE(is_right("2b.single", "1.0 ms"));
  CHECK_FALSE(is_right("2b.single", "1.09 ms"));
  CHECK_FALSE(is_right("1a.single", "10 TFLOP/s"));
  CHECK(is_right("3a.bytes_in_flight", "468.75 KB"));
  CHECK(is_right("2d.double", "factor 1.2"));
  CHECK(is_right("2d.single", "3.32:1"));
  CHECK(status_of("2d.double", "2d.double: 20% faster") == result::Status::Review);
  CHECK(is_right("1a.single", "9.83"));
  CHECK(is_right("1a.single", "9.83e12"));
}

TEST_CASE("threads may be rounded up to whole warps or blocks") {
  CHECK(is_right("3a.threads", "40960"));
  CHECK(is_right("3a.threads", "40448"));
  CHECK_FALSE(is_right("3a.threads", "41000"));
}

TEST_CASE("a slip reaches through a question that was left blank") {
  CHECK(status_of("1d.single", "1b:\n  single: 10 TFLOP/s\n1d:\n  single: 7680 TFLOP/s") ==
        result::Status::Passed);
  CHECK(status_of(
            "1d.single",
            "1b:\n  single: 10 TFLOP/s\n1c:\n  single: 129 TFLOP/s\n1d:\n  single: 7680 TFLOP/s") ==
        result::Status::Failed);
}

TEST_CASE("known mistakes are named from the whole set of answers") {
  CHECK(causes("1", both("1a", 4.9152, 2.4576) + both("1b", 16.128, 1.008)) == "fma-counted-once");
  CHECK(causes("1", both("1a", 4.9152, 2.4576) + both("1b", 32.256, 2.016)) == "one-cpu");
  CHECK(causes("1", both("1a", 0.6144, 0.6144)) == "no-vector-width");
  CHECK(causes("1", both("1b", 8.064, 0.504)) == "subpartitions-forgotten");
  CHECK(causes("1", both("1b", 1032.2, 64.512)) == "times-warp-size");
  CHECK(causes("1", both("1b", 4.032, 2.016)) == "single-as-twice-double");
  CHECK(causes("1", both("1b", 51.61, 3.2256)) == "cpu-clock-on-gpu");
  CHECK(causes("1", both("1d", 6193.2, 387.07)) == "one-gpu-a-node");
  CHECK(causes("1", both("1c", 138.85, 12.979)) == "cpus-added-in");
  CHECK(causes("1", "1a:\n  single: 9.83 GFLOP/s") == "wrong-prefix");
  CHECK(causes("2", both("2a", 6.99, 13.98) + both("2b", 0.5326, 8.522)) == "half-the-work");
  CHECK(causes("2", both("2c", 2.638, 20.19)) == "both-directions-added");
  CHECK(causes("2", both("2c", 3.162, 21.24)) == "two-matrices");
  CHECK(causes("2", both("2c", 4.2109, 20.19)) == "four-byte-doubles");
  CHECK(causes("2", both("2c", 3.1457, 6.2915)) == "transfer-alone");
  CHECK(causes("2", both("2d", 0.3012, 0.8345)) == "speedup-inverted");
  CHECK(causes("2", both("2d", 13.125, 1.6406)) == "speedup-without-transfers");
  CHECK(causes("2", both("2d", 7, 9)) == "wrong-value+wrong-value");
}

TEST_CASE("block shapes earn all, half or nothing") {
  const std::map<std::string, double> credits{{"1024 x 1", 4},
                                              {"1024", 4},
                                              {"[512, 2]", 4},
                                              {"dim3(256, 4, 1)", 4},
                                              {"{x: 128, y: 8}", 4},
                                              {"{width: 512, height: 2}", 4},
                                              {"height=1, width=1024", 4},
                                              {"256 x 1", 2},
                                              {"341 × 3", 2},
                                              {"64 x 16", 0},
                                              {"1 x 1024", 0},
                                              {"1024 x 2", 0}};
  for (const auto& entry : credits) {
    CAPTURE(entry.first);
    CHECK(mark_answers("3", "3b:\n  block: " + entry.first).score() == entry.second);
  }
  CHECK(mark_answers("3", "3b:\n  block:\n    - 512\n    - 2").score() == 4);
}

TEST_CASE("slips of YAML cost nothing") {
  const std::string text =
      "Part 1A)\nPart 1A:\nSingle:9.83 TFLOP/s  # two CPUs\n     why: note: 2 x 64\n        "
      "double: the half\n  double: '4.92 TFLOP/s'\n";
  const result::Part marks = mark_answers("1", text);
  CHECK(marks.score() == 4);
  CHECK(marks.items.at(0).why == "note: 2 x 64 double: the half");
}

TEST_CASE("what cannot be understood goes to review and takes nothing with it") {
  const result::Part marks =
      mark_answers("1",
                   "1a:\n  single 9.83 TFLOP/s\n  double: 4.92 TFLOP/s\n1b:\n  single: 32 blips\n  "
                   "double: 2\n  double: 3\n1c:\n  single: 129\n  double: 8.06\n"
                   "1d:\n  single: 24.77 PFLOP/s\n  double: 1.548 PFLOP/s\n");
  CHECK(codes_of(marks.reviews) == "unclear-answer+unclear-answer+unclear-answer");
  CHECK(marks.score() == 10);
  CHECK(marks.pending() == 6);
}

TEST_CASE("UTF-16 and Windows-1252 are read") {
  std::string wide = "\xFF\xFE";
  for (const char c : std::string("2b:\r\n  single: 1065 us\r\n")) wide.append({c, '\0'});
  CHECK(mark_answers("2", wide).score() == 2);
  CHECK(mark_answers("2", "2b:\n  single: 1065 \xB5s").score() == 2);
}

TEST_CASE("a missing file is one finding") {
  const result::Part marks = mark_files("1", {});
  CHECK(verdict_of(marks) == "missing-file");
  CHECK(marks.score() == 0);
}

TEST_CASE("a file beyond the size limit goes to review unread") {
  const std::string answer = "2b:\n  single: 1065 us\n";
  CHECK(mark_answers("2", answer + std::string(1'000'000, '\n')).score() == 2);
  const result::Part marks = mark_answers("2", answer + std::string(1 << 20, '\n'));
  CHECK(marks.score() == 0);
  CHECK(marks.pending() == marks.max_score);
}

}  // TEST_SUITE("answers")
