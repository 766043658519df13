#include "course/gradebook/gradebook.hpp"

#include <doctest/doctest.h>

#include "course/gradebook/schema.hpp"
#include "fixtures.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::gradebook {
TEST_SUITE("gradebook") {
namespace {

using result::Status;
using test::codes_of;
using test::edited;

std::string rows_of(Database& database, const std::string& sql) {
  std::vector<std::string> rows;
  database.run(sql, {}, [&](const Database::Row& row) { rows.push_back(row.text(0)); });
  return join(rows, " ");
}

std::string refusal_of(const fs::path& file, const std::vector<std::string>& steps) {
  try {
    const Database database(file, steps);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "opened";
}

result::Result part_one_of(const std::string& answers) {
  return {.parts = {test::mark_files("1", {{"answers.yaml", answers}})}};
}

void give(result::Result& result, const std::string& name, double credits) {
  apply({.target = target_named(name, result), .credits = Credits::of(credits), .why = "as agreed"},
        result);
}

/// The marks of part 3, with a written answer and a plot for 3 more credits.
result::Part with_manual_checks(const test::Files& files) {
  const test::SpecCopy spec;
  spec.edit("gpus/3-kernel-on-paper.yaml", "credits: 8", "credits: 11");
  spec.edit("gpus/3-kernel-on-paper.yaml", "checks:",
            "checks:\n  - {kind: manual, id: 3c, title: Why so, credits: 2}\n"
            "  - {kind: manual, id: roof, title: A roofline, credits: 1, files: roofline.*}");
  return test::mark_part("3", test::Folder(files).path(), true,
                         spec::load_assignment(spec.assignment()));
}

}  // namespace

TEST_CASE("migrations keep the data, and a copy of the file as it was") {
  const test::Folder folder;
  const fs::path file = folder.path() / "book";
  std::vector<std::string> steps{"CREATE TABLE t (a); INSERT INTO t VALUES ('kept')"};
  CHECK(refusal_of(file, steps) == "opened");
  steps.emplace_back("ALTER TABLE t ADD b DEFAULT 2");
  steps.emplace_back("UPDATE t SET b = b + 1");
  for (int time = 0; time < 2; ++time) {
    Database database(file, steps);
    CHECK(rows_of(database, "SELECT a || b FROM t") == "kept3");
  }
  Database copy(folder.path() / "book.schema-1", {steps.front()});
  CHECK(rows_of(copy, "SELECT a FROM t") == "kept");
  CHECK(
      contains(refusal_of(file, {steps.front()}), "has schema 3, and this release reads up to 1"));
}

TEST_CASE("a migration that fails changes nothing") {
  const test::Folder folder;
  const fs::path file = folder.path() / "book";
  const std::string first = "CREATE TABLE t (a); INSERT INTO t VALUES ('kept')";
  CHECK(refusal_of(file, {first}) == "opened");
  CHECK_THROWS_AS(Database(file, {first, "DELETE FROM t", "no SQL"}), CannotRun);
  Database database(file, {first});
  CHECK(rows_of(database, "SELECT a FROM t") == "kept");
}

TEST_CASE("a file of another kind is refused and left as it is") {
  const test::Folder folder({{"text", std::string(2000, 'x')}});
  CHECK(contains(refusal_of(folder.path() / "text", migrations()), "not a database"));
  CHECK(read_file(folder.path() / "text") == std::string(2000, 'x'));
  Database(folder.path() / "other", {"CREATE TABLE t (a)"}).run("PRAGMA application_id = 7");
  CHECK(contains(refusal_of(folder.path() / "other", migrations()), "not warpmark's gradebook"));
}

TEST_CASE("any text is only text, and results and evidence belong to one hash") {
  const test::Folder folder;
  const std::string odd = std::string("'); DROP TABLE results; --\xFF") + '\0' + "end";
  Run run{{.assignment = "a", .parts = {{"1", odd, 2.5}}}, "key"};
  run.entries = {
      {{.id = odd, .name = odd, .folder = folder.path() / "in", .fields = {{odd, odd}}}, "hash"}};
  const Evidence evidence{{odd, odd}};
  {
    Gradebook book(folder.path());
    book.begin(run);
    book.record(run, run.entries[0], {.title = odd}, evidence);
    book.record(run, run.entries[0], {.title = odd}, {});
  }
  Gradebook book(folder.path());
  run = book.run();
  REQUIRE(run.entries.size() == 1);
  Entry entry = run.entries[0];
  CHECK(entry.fields.at(odd) == odd);
  CHECK(entry.folder == folder.path() / "in");
  CHECK(run.heading.max_score == 2.5);
  CHECK(book.evidence_of(entry) == evidence);
  CHECK(book.result_of(run, entry).value_or(result::Result{}).title == odd);
  entry.hash = "another";
  CHECK(book.evidence_of(entry).empty());
  CHECK_FALSE(book.result_of(run, entry));
}

TEST_CASE("an override of one answer lifts its share of a finding and no more") {
  result::Result result = part_one_of("1a:\n  single: 9.8304 TFLOP/s\n");
  const double one = result.score();
  const double worth = result.parts[0].items.at(1).max_score;
  REQUIRE(codes_of(result.parts[0].findings) == "missing-answer");
  give(result, "1a.double", worth);
  CHECK(result.score() == one + worth);
  give(result, "1/1b.single", 0.25);
  CHECK(result.score() == one + worth + 0.25);
  CHECK(codes_of(result.parts[0].findings) == "marker+missing-answer");
  give(result, "1a.single", 0);
  CHECK(result.score() == worth + 0.25);
  give(result, "1", 3);
  CHECK(result.score() == 3);
  CHECK(codes_of(result.parts[0].findings) == "marker");
}

TEST_CASE("an override settles a review, unless it is above what can be had") {
  const std::string answers =
      edited(test::reference_file("answers.yaml"), "9.8304 TFLOP/s", "9.8304 or 19.6 TFLOP/s");
  result::Result result = part_one_of(answers);
  REQUIRE(result.status() == Status::Review);
  give(result, "1a.single", result.parts[0].items.at(0).max_score);
  CHECK(result.status() == Status::Passed);
  CHECK(result.score() == result.max_score());
  CHECK_THROWS_WITH_AS(give(result, "1a.singel", 1),
                       "there is no question or part '1a.singel'. Did you mean '1a.single'?",
                       UsageError);
}

TEST_CASE("tenths and thirds add up") {
  result::Result result{.parts = {{.id = "1", .max_score = 1}, {.id = "2", .max_score = 2}}};
  for (int i = 0; i < 10; ++i)
    result.parts[0].items.push_back({std::to_string(10 + i), Status::Passed, 0.1, 0.1});
  for (int i = 0; i < 7; ++i) give(result, std::to_string(10 + i), 0);
  result.parts[1].findings.assign(3, {.credits = 2.0 / 3});
  CHECK(Credits::of(result.score()).text() == "0.3");
}

TEST_CASE("the last entry of the log is in force") {
  const Target item{Target::Item, "1", "a"};
  const Target part{Target::Part, "1"};
  const auto kept = in_force({{.target = part, .credits = Credits{1}},
                              {.target = item, .credits = Credits{2}},
                              {.target = {Target::Penalty}, .credits = Credits{3}},
                              {.target = item, .credits = Credits{4}},
                              {.target = {Target::Penalty}}});
  REQUIRE(kept.size() == 2);
  CHECK(kept[0].credits == Credits{4});
  CHECK(kept[1].target == part);
}

TEST_CASE("a manual check waits for a marker, unless there is nothing to read") {
  const std::string answers = test::reference_file("answers.yaml");
  const result::Part blank = with_manual_checks({{"answers.yaml", answers + "3c:\n  why:\n"}});
  CHECK(test::verdict_of(blank) == "missing-answer+missing-file");
  CHECK(blank.score() == 8);

  const result::Part full = with_manual_checks(
      {{"answers.yaml", answers + "3c:\n  why: |\n    Two reasons: latency,\n    and L2.\n"},
       {"plots/Roofline.SVG", test::reference_file("block_size.svg")}});
  CHECK(test::verdict_of(full) == "- review:for-a-marker+for-a-marker");
  CHECK(full.pending() == 3);
  CHECK(full.items.at(2).why == "Two reasons: latency, and L2.");
  CHECK(full.pictures.size() == 1);

  const result::Part misplaced =
      with_manual_checks({{"answers.yaml", answers + "3c: Latency.\n"}, {"figure.jpg", "x"}});
  CHECK(misplaced.findings.empty());
  CHECK(misplaced.pending() == 3);
}
}  // TEST_SUITE("gradebook")

}  // namespace warpmark::gradebook
