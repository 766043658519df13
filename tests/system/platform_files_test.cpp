#include <doctest/doctest.h>

#include <algorithm>

#include "archives.hpp"
#include "graded_class.hpp"
#include "submission/formats/sheet.hpp"
#include "support/text.hpp"

// Downloads, rosters and sheets as the platforms write them, through `grade`.
namespace warpmark::test {
TEST_SUITE("platform_files") {
namespace {

fs::path platform_file(const std::string& name) {
  return source_path("tests/data/platforms/" + name);
}

/// Moodle's download, with the right answers in each folder but the one that starts with `slip`.
Files moodle_download(const std::string& name, const std::string& slip = "?") {
  Files files = files_in(platform_file("moodle/" + name));
  for (auto& [path, answers] : files) {
    answers = reference_file("answers.yaml");
    if (path.starts_with(slip)) answers = edited(answers, "  double: 1.5483 PFLOP/s\n", "");
  }
  return files;
}

Files right_answers_in(const std::vector<std::string>& prefixes) {
  Files files;
  for (const std::string& prefix : prefixes)
    files[prefix + "answers.yaml"] = reference_file("answers.yaml");
  return files;
}

std::string column_in(const std::string& csv, size_t column) {
  std::vector<std::string> cells;
  for (const submission::Row& row : submission::read_rows(csv, ',')) {
    if (row.line > 1) cells.push_back(text_at(row, column));
  }
  return join(cells, "|");
}

void check_feedback_mirrors(const GradedClass& course) {
  Files pages;
  for (const fs::path& file : regular_files(course.download())) {
    const std::string folder = file.parent_path();
    pages[folder + "/feedback.html"] = course.read("feedback/" + split(folder, '_')[1] + ".html");
  }
  CHECK(files_in(course.out() / "moodle-feedback.zip") == pages);
}

}  // namespace

TEST_CASE("teams get their own marks and pages, in any language of the worksheet") {
  const GradedClass course(moodle_download("team.zip", "Ramp;D"));
  CHECK(course.grade({"--roster", platform_file("moodle/team.csv")}).status == 0);
  CHECK(course.cell("4", "name") == "R&D");
  CHECK(column_in(course.read("moodle-worksheet.csv"), 5) ==
        "100.00|100.00|100.00|100.00|100.00|100.00|87.50|87.50");
  check_feedback_mirrors(course);
  CHECK(course.grade({"--roster", platform_file("moodle/team-italian.csv")}).status == 0);
  CHECK(column_in(course.read("moodle-worksheet.csv"), 5) ==
        "100,00|100,00|100,00|100,00|100,00|100,00|87,50|87,50");
  check_feedback_mirrors(course);
}

TEST_CASE("blind marking changes nothing in the worksheet but the grades") {
  const GradedClass course(moodle_download("blind.zip"));
  CHECK(course.grade({"--roster", platform_file("moodle/blind.csv")}).status == 0);
  CHECK(course.read("moodle-worksheet.csv") ==
        replace_all(read_file(platform_file("moodle/blind.csv")), ",,100.00", ",100.00,100.00"));
  check_feedback_mirrors(course);
}

TEST_CASE("Moodle's extension and personal due date apply, and a draft waits for a marker") {
  const GradedClass course(moodle_download("solo.zip"));
  CHECK(course.grade({"--roster", platform_file("moodle/solo.csv")}).status == 3);
  CHECK(course.cell("10", "status") == "review");
  CHECK(course.grade({"--policy", platform_file("moodle/policy.yaml")}).status == 3);
  CHECK(column_in(course.read("moodle-worksheet.csv"), 7) ==
        "100.00|100.00|100.00||100.00|100.00|100.00|100.00");
  CHECK(contains(course.read("feedback/10.html"), "Draft (not submitted)"));
  course.run("override", {"10", "total", "0", "--why", "never submitted"});
  CHECK(course.cell("10", "score") == "0");
  course.run("override", {"10", "total", "withdraw", "--why", "a slip"});
  course.run("override", {"10", "penalty", "0", "--why", "forgot the button"});
  CHECK(course.cell("10", "score") == "16");
  check_feedback_mirrors(course);
}

TEST_CASE("Canvas's numbered groups, and a maximum in the thousands") {
  const GradedClass course(
      right_answers_in({"group_1_101_5001_", "group_2_LATE_102_5002_", "group_3_103_5003_"}));
  course.grade();
  CHECK(course.marks() == "101=16:passed 102=16:passed 103=16:passed");
  course.grade({"--roster", platform_file("canvas-thousands.csv")});
  CHECK(column_in(course.read("canvas.csv"), 5) == "1500.00|1500.00|1500.00");
}

TEST_CASE("penalties from a workbook, and from rosters as people change them") {
  const GradedClass course(right_answers_in({"1001/", "1002/", "1003/"}));
  const std::string roster = read_file(platform_file("lateness/roster.csv"));
  const std::string policy = read_file(platform_file("lateness/policy.yaml"));
  const auto penalties = [&](const std::string& roster_bytes, const std::string& policy_text) {
    write_file(course.path() / "roster", roster_bytes);
    write_file(course.path() / "policy", policy_text);
    course.grade({"--roster", course.path() / "roster", "--policy", course.path() / "policy"});
    return column_in(course.read("grades.csv"), 6);
  };
  CHECK(penalties(roster + "1002,Bob Sample,bob@example.edu,2026-03-02 10:00\n", policy) ==
        "0||3.6|");
  CHECK(course.cell("1002", "status") == "review");
  CHECK(penalties(edited(roster, "submitted", "Timestamp"), policy) == "0|0.8|3.6|");
  CHECK(penalties(roster, edited(policy, "1003:", "bob@example.edu:")) == "0|0|4.4|");
  CHECK(penalties(read_file(platform_file("roster.xlsx")), policy) == "0|0.8|3.6|");
}

TEST_CASE("a review sheet may be a workbook") {
  GradedClass course(right_answers_in({"1002/", "1003/"}));
  course.options = {"--part", "1", "--part", "2"};
  course.grade();
  CHECK(course.run("override", {"--sheet", platform_file("sheet.xlsx")}).errors.empty());
  CHECK(course.marks() == "1002=31.5:failed 1003=26.5:failed");
}
}  // TEST_SUITE("platform_files")

}  // namespace warpmark::test
