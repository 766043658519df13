#include <doctest/doctest.h>

#include "graded_class.hpp"
#include "support/text.hpp"

// What people add to the raw results: overrides, marks for written answers, and a policy.
namespace warpmark::test {
TEST_SUITE("markers") {
namespace {

Command give(const GradedClass& course, const std::string& student, const std::string& question,
             const std::string& credits) {
  return course.run("override",
                    {student, question, credits, "--why", "as agreed", "--by", "marker-1"});
}

std::string policy_file(const GradedClass& course, const std::string& more) {
  write_file(course.path() / "policy.yaml",
             "format: 1\ntime_zone: America/New_York\ndue: 2026-10-31 20:00\n"
             "late: {penalty: 10 %, per: 1 day}\n" +
                 more);
  return course.path() / "policy.yaml";
}

}  // namespace

TEST_CASE("an override has who, when and why, and survives every rerun") {
  const SpecCopy spec;
  GradedClass course;
  course.assignment = spec.assignment();
  course.grade();
  const Command queue = course.run("review");
  CHECK(queue.status == 3);
  CHECK(queue.output.starts_with("1/1a.single (out of 2): 1 submission\n  vague"));
  CHECK(contains(queue.output, "> 9.8304 or 19.6 TFLOP/s"));
  CHECK(contains(give(course, "vague", "1a.single", "0.5").output, "review -> 14.5"));
  CHECK(course.run("review").status == 0);
  CHECK(course.field("vague", "/overrides/0/who") == "marker-1");
  CHECK(course.field("vague", "/overrides/0/when").starts_with("20"));
  CHECK(contains(course.read("feedback/vague.html"), "as agreed"));

  CHECK(course.grade({"--fresh"}).status == 0);
  CHECK(course.cell("vague", "score") == "14.5");
  spec.edit("gpus/assignment.yaml", "tolerance: 1 %", "tolerance: 2 %");
  CHECK(course.grade().status == 0);
  CHECK(course.cell("vague", "score") == "14.5");

  give(course, "vague", "1a.single", "withdraw");
  CHECK(course.cell("vague", "status") == "review");
  const std::string history = course.run("history", {"vague"}).output;
  CHECK(contains(history, "marker-1  1/1a.single: 0.5 of 2\n    as agreed"));
  CHECK(contains(history, "1/1a.single: withdrawn"));
}

TEST_CASE("an override of work that has changed since is back for review, with what was decided") {
  for (const auto& [question, credits, shown, score] :
       {std::tuple("1a.single", "0.5", "gave 0.5 of 2 credits", "14.5"),
        {"1", "9", "gave 9 of 16 credits", "9"},
        {"total", "7", "gave 7 of 16 credits", "7"},
        {"penalty", "3", "set the penalty to 3", "13"}}) {
    CAPTURE(std::string(question));
    const GradedClass course;
    course.grade();
    give(course, "slip", question, credits);
    REQUIRE(course.cell("slip", "score") != "");
    course.hand_in("slip", reference_file("answers.yaml"));
    CHECK(contains(course.grade().output, "back for review"));
    CHECK(course.marks() == "full=16:passed slip=:review vague=:review");
    const std::string queue = course.run("review", {question}).output;
    CHECK_MESSAGE(contains(queue, std::string("The work has changed since a marker ") + shown),
                  queue);
    CHECK(contains(queue, "as agreed (marker-1)"));
    give(course, "slip", question, credits);
    CHECK(course.cell("slip", "score") == score);
    give(course, "slip", question, "withdraw");
    CHECK(course.cell("slip", "score") == "16");
  }
}

TEST_CASE("an override out of another maximum is back for review, until a wider one settles it") {
  const SpecCopy spec;
  GradedClass course;
  course.assignment = spec.assignment();
  course.options = {"--part", "3"};
  course.grade();
  give(course, "slip", "3", "8");
  spec.edit("gpus/3-kernel-on-paper.yaml", "credits: 8", "credits: 10");
  spec.edit("gpus/3-kernel-on-paper.yaml",
            "checks:", "checks:\n  - {kind: manual, id: 3c, title: Why so, credits: 2}");
  course.grade();
  CHECK(course.marks() == "full=8:failed slip=:review vague=8:failed");
  CHECK(contains(course.run("review").output,
                 "The maximum has changed to 10 since a marker gave 8 of 8"));
  give(course, "slip", "total", "9");
  CHECK(course.cell("slip", "score") == "9");
  CHECK(course.run("review").status == 0);
}

TEST_CASE("a total holds for the parts that it was given for") {
  const GradedClass course;
  course.grade();
  give(course, "vague", "total", "0");
  CHECK(course.marks() == "full=16:passed slip=14:failed vague=0:failed");
  CHECK(course.field("vague", "/score") == "0");
  CHECK(contains(give(course, "vague", "1", "3").errors, "while total is overridden"));
  CHECK(contains(course.grade({"--part", "3"}).output, "kept but not applied"));
  CHECK(course.cell("vague", "status") == "review");
  course.grade();
  CHECK(course.cell("vague", "score") == "0");
}

TEST_CASE("an override that makes no sense is refused") {
  const GradedClass course;
  course.grade();
  for (const auto& [refused, words] : std::vector<std::pair<Command, std::string>>{
           {give(course, "slip", "1a.single", "2.1"), "from 0 to 2"},
           {give(course, "slip", "1", "x"), "from 0 to 16"},
           {give(course, "slip", "1", "withdraw"), "has no override"},
           {give(course, "nobody", "1", "1"), "no submission of 'nobody'"},
           {give(course, "slip", "1z", "1"), "no question or part '1z'"},
           {course.run("review", {"1z"}), "no question or part '1z'"},
           {course.run("override", {"slip", "1", "1"}), "needs a reason"},
           {course.run("override", {"slip", "--why", "so"}), "give either"}}) {
    CHECK(refused.status == 2);
    CHECK_MESSAGE(contains(refused.errors, words), refused.errors);
  }
  CHECK(course.run("history").output == "There is no override.\n");
}

TEST_CASE("written answers are marked in a sheet, all of it or none") {
  const SpecCopy spec;
  spec.edit("gpus/3-kernel-on-paper.yaml", "credits: 8", "credits: 10");
  spec.edit("gpus/3-kernel-on-paper.yaml",
            "checks:", "checks:\n  - {kind: manual, id: 3c, title: Why so, credits: 2}");
  const std::string answers = reference_file("answers.yaml");
  GradedClass course({{"a/answers.yaml", answers + "3c:\n  why: =1+1, or latency\n"},
                      {"b/answers.yaml", answers + "3c:\n  why: No idea.\n"},
                      {"c/answers.yaml", answers}});
  course.assignment = spec.assignment();
  course.options = {"--part", "3"};
  course.grade();
  CHECK(course.marks() == "a=:review b=:review c=8:failed");
  const std::string sheet = course.path() / "sheet.csv";
  course.run("review", {"3c", "--sheet", sheet});
  const std::string blank = read_file(sheet);
  CHECK(course.run("review", {"--sheet", sheet}).status == 2);

  const std::string half = edited(blank, "\"'=1+1, or latency\",,", "x,\"1,5\",");
  write_file(sheet, edited(half, "No idea.,,", "x,3,"));
  CHECK(contains(course.run("override", {"--sheet", sheet, "--why", "read"}).errors,
                 "sheet.csv:3: '3' cannot be given"));
  CHECK(course.run("history").output == "There is no override.\n");
  write_file(sheet, half);
  course.run("override", {"--sheet", sheet, "--why", "read"});
  CHECK(course.marks() == "a=9.5:failed b=:review c=8:failed");
  write_file(sheet, "\uFEFFStudent;Question;Credits;Why\r\na;3c;1,5;read\r\nb;3c;0;empty\r\n");
  CHECK(contains(course.run("override", {"--sheet", sheet}).output, "1 decision recorded"));
  CHECK(course.marks() == "a=9.5:failed b=8:failed c=8:failed");
}

TEST_CASE("a sheet decides nothing on work that came after it was written") {
  const GradedClass course;
  course.grade();
  const std::string sheet = course.path() / "sheet.csv";
  course.run("review", {"--sheet", sheet});
  write_file(sheet, edited(read_file(sheet), "TFLOP/s,,", "TFLOP/s,2,"));
  course.hand_in("vague", edited(reference_file("answers.yaml"), "9.8304", "555"));
  course.grade();
  CHECK(contains(course.run("override", {"--sheet", sheet, "--why", "read"}).errors,
                 "sheet.csv:2: the work of vague has changed"));
  CHECK(course.cell("vague", "score") == "14");
}

TEST_CASE("two candidates for a file put the part before a marker") {
  const GradedClass course;
  write_file(course.download() / "slip/answers.yaml.txt",
             edited(reference_file("answers.yaml"), "9.8304", "9.83"));
  course.grade();
  CHECK(contains(course.run("review").output, "1 (out of 16): 1 submission\n  slip"));
  give(course, "slip", "1", "16");
  CHECK(course.marks() == "full=16:passed slip=16:passed vague=:review");
}

TEST_CASE("a damaged archive holds back a lower mark until a marker accepts the files") {
  const GradedClass course;
  for (const std::string id : {"full", "slip"})
    write_file(course.download() / id / "more.zip", "PK\x03\x04 and no more");
  course.grade();
  CHECK(course.marks() == "full=16:passed slip=:review vague=:review");
  CHECK(course.run("review").output.starts_with("files: 1 submission\n  slip"));
  give(course, "slip", "files", "accept");
  CHECK(course.cell("slip", "score") == "14");
  course.hand_in("slip", "1a:\n  single: 3\n");
  course.grade();
  CHECK(course.cell("slip", "status") == "review");
}

TEST_CASE("the penalty stays apart from the raw mark, and a new policy marks nothing again") {
  const GradedClass course;
  const std::string times = "submitted: {full: 2026-11-01 19:30, slip: 2026-11-02 09:00}\n";
  const Command graded = course.grade({"--policy", policy_file(course, times)});
  CHECK(contains(graded.output, "a marker sets the penalty: vague."));
  CHECK(contains(course.read("grades.csv"), ",14.4,16,passed,16,1.6,2026-11-01T19:30:00-05:00,"));
  CHECK(course.cell("slip", "score") == "10.8");
  CHECK(course.field("slip", "/raw_score") == "14");
  CHECK(contains(course.read("feedback/slip.html"), "1 day 14 h late"));

  const std::string typo = policy_file(course, times + "extensions: {slop: 2 days}");
  for (const Command& refused :
       {course.grade({"--policy", typo}), course.run("export", {"--policy", typo})}) {
    CHECK(refused.status == 2);
    CHECK(contains(refused.errors, "'slop' is nobody in this class. Did you mean 'slip'?"));
  }
  const std::string kinder = policy_file(course, times + "extensions: {slip: 2 days}");
  CHECK(contains(course.grade().output, "is only read when you give --policy again"));
  CHECK(course.cell("slip", "score") == "10.8");
  const Command extended = course.grade({"--policy", kinder});
  CHECK(contains(extended.output, "3 unchanged"));
  CHECK(contains(extended.output, "10.8 -> 14  [penalty: 3.2 -> 0]"));

  CHECK(course.run("export", {"--policy", policy_file(course, "grace: soon")}).status == 2);
  fs::remove_all(course.download());
  course.run("export", {"--policy", policy_file(course, times + "round_to: 1")});
  CHECK(course.marks() == "full=14:passed slip=11:failed vague=:review");
}

TEST_CASE("a time that may be read in two ways is not taken as on time") {
  const GradedClass course;
  const fs::path roster = course.path() / "roster.csv";
  write_file(roster, "id,submitted\nfull,02/03/2020 09:15\nslip,2020/03/02 09:15\n");
  course.grade({"--policy", policy_file(course, ""), "--roster", roster});
  CHECK(course.cell("full", "status") == "review");
  CHECK(course.cell("slip", "penalty") == "0");
  CHECK(contains(course.run("review", {"penalty"}).output, "'02/03/2020 09:15' is unclear"));
}

TEST_CASE("late on Canvas, by no known time, waits for a marker's penalty") {
  const std::string answers = reference_file("answers.yaml");
  const GradedClass course(
      {{"onea_11_901_answers.yaml", answers}, {"twob_LATE_12_902_answers-1.yaml", answers}});
  CHECK(course.grade({"--policy", policy_file(course, "")}).status == 3);
  CHECK(course.marks() == "11=16:passed 12=:review");
  CHECK(course.cell("12", "raw_score") == "16");
  CHECK(course.run("review").output.starts_with("penalty: 1 submission"));
  give(course, "12", "penalty", "2");
  CHECK(course.marks() == "11=16:passed 12=14:passed");
  CHECK(contains(course.read("canvas.csv"), ",14"));
}
}  // TEST_SUITE("markers")

}  // namespace warpmark::test
