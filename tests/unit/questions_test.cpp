#include <doctest/doctest.h>

#include "fixtures.hpp"
#include "marking/checks/paper/model_answers.hpp"
#include "marking/pipeline/materials.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

TEST_SUITE("questions") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

constexpr double kReview = -1;

const spec::Assignment& quiz() {
  static const spec::Assignment assignment =
      spec::load_assignment(source_path("tests/data/paper/specs/quiz"));
  return assignment;
}

result::Part marks_for(const std::string& text, const spec::Assignment& assignment = quiz()) {
  result::Part marks = mark_part("1", Folder({{"answers.yaml", text}}).path(), true, assignment);
  std::erase_if(marks.findings,
                [](const result::Finding& finding) { return finding.code == "missing-answer"; });
  return marks;
}

double credits_for(const std::string& id, const std::string& text) {
  for (const result::Item& item : marks_for(text).items) {
    if (item.id == id) return item.status == result::Status::Review ? kReview : item.score;
  }
  throw std::invalid_argument(id);
}

/// Each answer stands between two others, which it must leave alone.
void expect(const std::string& id, double credits, const std::vector<std::string>& answers) {
  for (const std::string& answer : answers) {
    CAPTURE(answer);
    const std::string text =
        std::string("1i: 40961\n").append(id).append(": ").append(answer).append("\n1j: 2.41\n");
    CHECK(credits_for(id, text) == credits);
    CHECK(credits_for("1j", text) == 2);
  }
}

spec::Assignment with_questions(const std::string& questions, int credits) {
  const Folder folder(
      {{"assignment.yaml",
        "format: 1\nname: t\ntitle: T\ntolerance: 1 %\nleast_digits: 2\nparts: [1.yaml]\n"},
       {"1.yaml",
        "id: '1'\ntitle: T\ncredits: " + std::to_string(credits) + "\nquestions:\n" + questions}});
  return spec::load_assignment(folder.string());
}

std::string complaint_about(const std::string& settings) {
  try {
    with_questions("  - {id: 1a, title: T, credits: 1, " + settings + "}\n", 1);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "";
}

std::string value_of(const std::string& text) {
  return to_string(spec::Expression(spec::Node::at("test", 1), text).value({}));
}

}  // namespace

TEST_CASE("the answers in the sample file earn everything, and blanks nothing") {
  CHECK(marks_for(read_file(source_path("tests/data/paper/answers.yaml"))).score() == 38);
  const result::Part blank =
      mark_part("1", source_path("tests/data/paper/student_template/quiz"), true, quiz());
  CHECK(verdict_of(blank) == "missing-answer");
  CHECK(blank.score() == 0);
}

TEST_CASE("lists in expressions") {
  const std::map<std::string, std::string> values{
      {"[1, 2] * 2 + [10, 20]", "[12, 24]"},
      {"2 ^ range(0, 3)", "[1, 2, 4, 8]"},
      {"sum([[1, 2], [3, 4]])", "[4, 6]"},
      {"column([[1, 2], [3, 4]], 1)", "[2, 4]"},
      {"element([[1, 2], [3, 4]], 1)", "[3, 4]"},
      {"max([1, 5], [3, 2])", "[3, 5]"},
      {"min(3 ms, 2 us, 1 s)", "2 µs"},
      {"max([3, 9, 4]) + length([1, 1]) + sum([])", "11"},
      {"mod(-1, 8)", "7"},
      {"floor(0.3 / 0.1) + ceil(log2(9)) + round(2.5) + abs(-1) + sqrt(16)", "15"},
      {"joined(reversed([1, 2]), sorted([4, 3]))", "[2, 1, 3, 4]"},
      {"[position_of_min([4, 2, 3]), position_of_max([4, 2, 3])]", "[2, 1]"},
      {"if_below(1, 2, [1], [2])", "[1]"}};
  for (const auto& entry : values) CHECK(value_of(entry.first) == entry.second);
  for (const char* wrong : {"[1, 2] + [1]", "[1, [2]]", "[1 2]", "[1,", "element([1], 1)",
                            "ceil(1 ms)", "min([])", "range(1, 1e9)", "[[[1]]]"}) {
    CAPTURE(wrong);
    CHECK_THROWS_AS(value_of(wrong), UsageError);
  }
}

TEST_CASE("one of several options") {
  expect("1a", 2,
         {"a",
          "A",
          "(a)",
          "a)",
          "'a'",
          "[a]",
          "{a}",
          "Shared memory",
          "shared",
          "a) Shared Memory.",
          "option A",
          "\n  - a",
          "\n  a",
          "\na",
          "\n  answer: a",
          "a (it is not in DRAM)",
          "a, because global memory is off the chip",
          "a\n  why: b is not: see the slides",
          "\n  - [x] a\n  - [ ] b\n  - [ ] c",
          "a  # not b",
          "|\n  Shared\n  memory"});
  expect("1a", 0, {"b", "Local memory, in DRAM", "", "?", "TODO"});
  expect("1a", kReview, {"a, b", "a or b", "a (or b)", "[a, b, c]"});
  expect("1a", kReview, {"d", "not b", "memory", "1", "b) Shared memory", "a\n1a: b"});
  expect("1h", 2, {"Yes", "true", "It is zero"});
  expect("1h", 0, {"no", "False", "it is not zero"});
}

TEST_CASE("any number of options") {
  expect("1b", 4,
         {"omission, crash", "crash omission", "{crash, omission}", "Crash and Omission",
          "\n  - crash\n  - omission", "\n- crash\n- A message is lost", "crash; omission",
          "\n  crash: yes\n  omission: x\n  latency: no\n  load:",
          "{crash: true, omission: true, load: false}"});
  expect("1b", 2, {"crash", "crash, omission, load"});
  expect("1b", 0, {"crash, omission, latency, load", "crash, load", "none", "[]"});
  expect("1b", kReview, {"all but latency or load", "crash, loss"});
  expect("1b", 4, {"all but latency and load", "all except load and latency"});
}

TEST_CASE("sequences") {
  expect("1c", 4,
         {"3 4 8 10",
          "3,4,8,10",
          "(3, 4, 8, 10)",
          "{3, 4, 8, 10}",
          "3; 4; 8; 10",
          "3 -> 4 -> 8 -> 10",
          "3 → 4 → 8 → 10",
          "3-4-8-10",
          "3 | 4 | 8 | 10",
          "'3, 4, 8, 10'",
          "3, 4, 8 and 10.",
          "\n  - 3\n  - 4\n  - 8\n  - 10",
          "\n- 3\n- 4\n- 8\n- 10",
          "[3, 4,\n     8, 10]",
          "\n  0: 3\n  1: 4\n  2: 8\n  3: 10",
          "s0=3 s1=4 s2=8 s3=10",
          "0:3, 1:4, 2:8, 3:10",
          "3, 3+1=4, 4+4=8, 8+2=10",
          "3 4 8 10 (the last one is 3+1+4+2)",
          "sums = [3, 4, 8, 10]",
          "3.0 4.0 8.0 10.0",
          "3 4 8 10\n  note: 4 values",
          "3 4 8 10\nPart 2\nname: Ada 7"});
  expect("1c", 3, {"3 4 8 11", "3 4 8", "3 8 10", "3 ? 8 10", "3 5 9 11", "2 3 7 9"});
  expect("1c", 0, {"0 0 0 0", "0 1 2 3 4 5 6 7 8 9 10", "none", ""});
  expect("1c", kReview, {"0 3 4 8 10", "34810", "three four", "3 4 8 or 10", "3 4 ... 11"});
  expect("1f", 2,
         {"1.5, 2.5", "1,5 2,5", "1,5; 2,5", "1500 ns, 2.5 µs", "1500, 2500 ns", "1.51 2.5"});
  expect("1f", 0, {"1.5 ms, 2.5 ms", "1.5 B, 2.5 B"});
}

TEST_CASE("labels and sets") {
  expect("1e.route", 3,
         {"000, 001, 101", "0 1 5", "0b000 0b001 0b101", "0 -> 1 -> 101", "P0 P1 P5"});
  expect("1e.route", 2, {"000 001 100"});
  expect("1e.partners", 3, {"4 2 1", "{1, 2, 4}", "1, 2, 2, 4", "nodes 1, 2 and 4"});
  expect("1e.partners", 2, {"1, 2"});
  expect("1e.partners", 1.5, {"1, 2, 3, 4"});
  expect("1e.partners", 0, {"0 1 2 3 4 5 6 7"});
  CHECK(marks_for("1e: {route: [000, 001, 101], partners: [1, 2, 4]}").score() > 5);
  CHECK(credits_for("1e.partners", "1e:\n  route: 0 1 5\n partners:\n  - 1\n  - 2\n  - 4\n") == 3);
}

TEST_CASE("tables") {
  expect("1d", 12,
         {"[[4, 2, 5, 3], [7, 3, 9, 5], [10, 4, 13, 7]]", "4 2 5 3; 7 3 9 5; 10 4 13 7",
          "4 2 5 3 7 3 9 5 10 4 13 7", "\n  - [4, 2, 5, 3]\n  - [7, 3, 9, 5]\n  - [10, 4, 13, 7]",
          "|\n  4 2 5 3\n  7 3 9 5\n  10 4 13 7", "\n4 2 5 3\n7 3 9 5\n10 4 13 7",
          "\n  1: 4 2 5 3\n  2: 7 3 9 5\n  3: 10 4 13 7",
          "\nstep 1: 4 2 5 3\nstep 2: 7 3 9 5\nstep 3: 10 4 13 7",
          "\n  Step3: (10,4,13,7)\n  start: 1 1 1 1\n  step_1: (4,2,5,3)\n  step 2: (7,3,9,5)",
          "\n  step 1 4 2 5 3\n  step 2 7 3 9 5\n  step 3 10 4 13 7",
          "\n  after 1 (d = 0): 4 2 5 3\n  after 2 (d = 1): 7 3 9 5\n  after 3 (d = 2): 10 4 13 7",
          ("\n  | step | P0 | P1 | P2 | P3 |\n  |---|---|---|---|---|\n  | 1 | 4 | 2 | 5 | 3 |"
           "\n  | 2 | 7 | 3 | 9 | 5 |\n  | 3 | 10 | 4 | 13 | 7 |"),
          "\n  4 7 10\n  2 3 4\n  5 9 13\n  3 5 7",
          ("\n  step 1:\n    - 4\n    - 2\n    - 5\n    - 3\n  step 2:\n    [7, 3, 9, 5]"
           "\n  step 3: 10 4 13 7")});
  // A slip in the first row, carried on correctly, is one slip.
  expect(
      "1d", 11,
      {"5 2 5 3; 8 3 9 5; 11 4 13 7", "5 2 5 3; 7 3 9 5; 10 4 13 7", "4 2 5 3; 7 9 5; 10 4 13 7"});
  expect("1d", 8, {"4 2 5 3; 7 3 9 5", "\n  step 1: 4 2 5 3\n  step 2:\n  step 3: 10 4 13 7"});
  expect("1d", 0, {"0 0 0 0; 3 1 4 2; 6 2 8 4"});
  expect("1d", kReview, {"1 1 1 1; 4 2 5 3; 7 3 9 5; 10 4 13 7", "4253; 7395; 104137"});
}

TEST_CASE("later answers follow from a list, and from a zero") {
  CHECK(credits_for("1g", "1c: 3 4 8 12\n1g: 2") == 2);
  CHECK(credits_for("1h", "1c: 3 4 8 12\n1g: 2\n1h: no") == 2);
  CHECK(credits_for("1h", "1g: 0\n1h: no") == 0);
  // `element` has nothing to take from so short a list.
  CHECK(credits_for("1g", "1c: 3 4\n1g: 0") == 2);
}

TEST_CASE("an exact count has no tolerance") {
  CHECK(credits_for("1i", "1i: 40,961") == 2);
  CHECK(credits_for("1i", "1i: 40960") == 0);
  CHECK(credits_for("1i", "1i: 41000") == 0);
}

TEST_CASE("mistakes are named, and cost what is wrong") {
  CHECK(verdict_of(marks_for("1a: Global memory")) == "global-is-off-chip");
  CHECK(verdict_of(marks_for("1b: crash, latency")) == "slow-is-no-fault");
  CHECK(verdict_of(marks_for("1c: 0 3 4 8")) == "exclusive-sums");
  const result::Part marks = marks_for("\n1e.route: 000 100 101");
  REQUIRE(verdict_of(marks) == "highest-bit-first");
  CHECK(marks.findings[0].credits == 1);
  CHECK(marks.findings[0].line == 2);
  CHECK(marks.findings[0].expected == "[000, 001, 101]");
}

TEST_CASE("model answers are read as they are meant") {
  const checks::AnswerTexts key = checks::key_answers(quiz());
  CHECK(marks_for(checks::answers_file_of(key)).score() == 38);
  const auto mistakes = checks::mistaken_answers(quiz());
  CHECK(mistakes.size() == 4);
  for (const checks::MistakenAnswers& mistake : mistakes)
    CHECK(verdict_of(marks_for(checks::answers_file_of(mistake.answers))) == mistake.code);
  const auto solutions = pipeline::solve(quiz()).at(0).solutions;
  CHECK(solutions.at(1).answer == "[crash, omission]");
  CHECK(solutions.at(3).answer == "[[4, 2, 5, 3], [7, 3, 9, 5], [10, 4, 13, 7]]");
}

TEST_CASE("without keys, form and consistency are checked") {
  const spec::Assignment release = with_questions(
      "  - {id: 1a, title: T, credits: 1, withheld: true, unit: ms}\n"
      "  - {id: 1b, title: T, credits: 1, withheld: true, follows: $1a / 1 ms * 2}\n"
      "  - {id: 1c, title: T, credits: 1, withheld: true, kind: choice, options: {x: X1, z: Z1}}\n"
      "  - {id: 1d, title: T, credits: 1, withheld: true, kind: table, height: 2, length: 2}\n",
      4);
  const result::Part whole = marks_for("1a: 3 ms\n1b: 6\n1c: z\n1d: 1 2; 3 4", release);
  CHECK(verdict_of(whole) == "- review:marked-later");
  CHECK(whole.notes.empty());
  CHECK(codes_of(marks_for("1a: 3 ms\n1b: 7", release).notes) == "inconsistent");
  CHECK(verdict_of(marks_for("1a: 3 B\n1c: x, z\n1d: 1 2; 3", release)) ==
        "wrong-dimension+wrong-value review:unclear-answer");
}

TEST_CASE("a fault in a question is found at load") {
  const std::map<std::string, std::string> complaints{
      {"kind: choise, key: 1", "Did you mean 'choice'?"},
      {"kind: choice, options: {aa: A, bb: B}, key: ab", "there is no option 'ab'"},
      {"kind: choice, options: {a: B, b: C}, key: a", "could mean both"},
      {"kind: choice, options: {a: A, b: B}, key_of: 3", "from 1 to 2"},
      {"kind: sequence, key: 3", "a list is needed"},
      {"kind: sequence, unit: ms, key: [1, 2]", "where a time is needed"},
      {"kind: table, key: [1, 2]", "a table"},
      {"kind: table, rows: [a], key: [[1], [2]]", "the key has 2 rows"},
      {"kind: sequence, key: [1, 2, 4], next_row: previous + 1", "for row 2 this gives 3"},
      {"key: [1, 2]", "a number is needed"}};
  for (const auto& entry : complaints) {
    const std::string complaint = complaint_about(entry.first);
    CAPTURE(complaint);
    CHECK(contains(complaint, "1.yaml:5: "));
    CHECK(contains(complaint, entry.second));
  }
}

}  // TEST_SUITE("questions")
