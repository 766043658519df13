#include <doctest/doctest.h>
#include <fmt/format.h>

#include "archives.hpp"
#include "graded_class.hpp"
#include "support/text.hpp"

// What a second download does to a class.
namespace warpmark::test {
TEST_SUITE("membership") {
namespace {

const std::vector<std::string> kAssignments{"gpus",        "cuda-memory", "openmp",
                                            "portability", "mpi",         "distributed"};

std::string right_answers() { return reference_file("answers.yaml"); }
std::string with_a_slip() { return edited(right_answers(), "  double: 1.5483 PFLOP/s\n", ""); }

Command grade_zip(const GradedClass& course, const std::string& name, const Files& files,
                  const std::vector<std::string>& more = {}) {
  write_file(course.path() / name, zipped(files));
  std::vector<std::string> arguments{
      "grade", course.assignment, course.path() / name, "--out", course.out(), "--part", "1"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return warpmark(arguments);
}

/// The reference solution as the work of several students, perhaps without its answers.
Files class_of(const std::string& assignment, const std::vector<std::string>& ids,
               bool with_answers = true) {
  Files files;
  for (const auto& [name, content] : files_in(source_path("reference/" + assignment))) {
    for (const std::string& id : ids) {
      if (with_answers || name != "answers.yaml") files[fmt::format("{}/{}", id, name)] = content;
    }
  }
  return files;
}

}  // namespace

TEST_CASE("a download of the late work adds to the class, and the first one does not undo it") {
  const SpecCopy spec;
  GradedClass course(Files{});
  course.assignment = spec.assignment();
  const fs::path roster = course.path() / "roster.csv";
  write_file(roster, "id,name\na,Ada\nb,Bob\nc,Cem\nd,Dee\n");
  const Files first{{"a/answers.yaml", right_answers()}, {"b/answers.yaml", with_a_slip()}};
  grade_zip(course, "first.zip", first, {"--roster", roster});
  const Command late = grade_zip(
      course, "late.zip", {{"b/answers.yaml", right_answers()}, {"c/answers.yaml", with_a_slip()}});
  CHECK(contains(late.output, "2 marked, 0 rescored, 1 unchanged"));
  CHECK(contains(late.output, "still in the class"));
  const std::string whole = "a=16:passed b=16:passed c=14:failed d=:missing";
  CHECK(course.marks() == whole);
  CHECK(course.cell("a", "name") == "Ada");

  spec.edit("gpus/assignment.yaml", "tolerance: 1 %", "tolerance: 2 %");
  const Command again = grade_zip(course, "first.zip", first);
  CHECK(contains(again.output, "3 rescored"));
  CHECK(contains(again.output, "later work still counts"));
  CHECK(course.marks() == whole);
  grade_zip(course, "first.zip", first, {"--force"});
  CHECK(course.marks() == "a=16:passed b=14:failed c=14:failed d=:missing");
}

TEST_CASE("work whose folder is gone keeps its mark, and is not-run once it needs marking") {
  const GradedClass course;
  course.grade();
  fs::rename(course.download() / "slip", course.path() / "away");
  course.grade();
  CHECK(course.marks() == "full=16:passed slip=14:failed vague=:review");
  course.grade({"--seed", "1"});
  CHECK(course.cell("slip", "status") == "not-run");
  CHECK(contains(course.run("review").output, "its files were moved or changed"));
  fs::rename(course.path() / "away", course.download() / "slip");
  course.grade();
  CHECK(course.cell("slip", "score") == "14");
}

TEST_CASE("a student who was removed stays out until put back, with mark and overrides") {
  const GradedClass course;
  course.grade();
  course.run("override", {"vague", "1", "5", "--why", "so"});
  CHECK(course.run("remove", {"vague", "nobody"}).status == 2);
  CHECK(course.run("remove", {"vague"}).status == 0);
  CHECK(course.marks() == "full=16:passed slip=14:failed");
  CHECK_FALSE(fs::exists(course.out() / "results/vague.json"));
  CHECK(contains(course.grade().output, "and so left out"));
  CHECK(course.marks() == "full=16:passed slip=14:failed");
  CHECK(course.run("remove", {"vague", "--undo"}).status == 0);
  CHECK(course.marks() == "full=16:passed slip=14:failed vague=5:failed");

  CHECK(course.run("remove", {"full", "slip", "vague"}).status == 0);
  CHECK(course.marks().empty());
  CHECK(course.run("review", {"1"}).status == 0);
}

TEST_CASE("a team's later work replaces its members' earlier work") {
  const GradedClass course(Files{});
  const fs::path roster = course.path() / "roster.csv";
  write_file(roster, "id,name,team\na,Ada,Red\nb,Bob,Red\nc,Cem,Blue\n");
  const Files first{{"a/answers.yaml", with_a_slip()}, {"c/answers.yaml", with_a_slip()}};
  grade_zip(course, "first.zip", first, {"--roster", roster});
  write_file(course.download() / "Red/answers.yaml", right_answers());
  course.grade();
  CHECK(course.marks() == "Red=16:passed c=14:failed");
  grade_zip(course, "first.zip", first);
  for (const Command& refused :
       {course.run("remove", {"Bob"}), course.run("override", {"b", "total", "3", "--why", "so"})})
    CHECK(contains(refused.errors, "is one of a team (Ada; Bob)"));
  CHECK(course.marks() == "Red=16:passed c=14:failed");
}

TEST_CASE("work that changed after the roster was made does not get the roster's time") {
  const GradedClass course;
  const fs::path roster = course.path() / "roster.csv";
  const fs::path policy = course.path() / "policy.yaml";
  write_file(roster, "id,submitted\nfull,2026-03-01 09:00\nslip,2026-03-01 09:00\n");
  write_file(policy, "format: 1\ntime_zone: UTC\ndue: 2026-03-02 09:00\nlate: {penalty: 1}\n");
  course.grade({"--roster", roster, "--policy", policy});
  course.hand_in("slip", right_answers());
  for (int time = 0; time < 2; ++time) {
    course.grade();
    CHECK(course.marks() == "full=16:passed slip=:review vague=:review");
  }
  write_file(roster, "id,submitted\nfull,2026-03-01 09:00\nslip,2026-03-03 09:00\n");
  course.grade({"--roster", roster});
  CHECK(course.cell("slip", "score") == "15");
  write_file(roster, "id,submitted\nfull,2026-03-01 09:00\nslip,2026-03-01 09:00\n");
  course.grade({"--roster", roster});
  CHECK(course.cell("slip", "status") == "review");
}

TEST_CASE("a time in the policy does not outlive the work that it was given for") {
  const GradedClass course;
  const fs::path policy = course.path() / "policy.yaml";
  write_file(policy,
             "format: 1\ntime_zone: UTC\ndue: 2026-03-02 09:00\nlate: {penalty: 1}\n"
             "submitted: {full: 2026-03-01 09:00, slip: 2026-03-01 09:00}\n");
  course.grade({"--policy", policy});
  course.hand_in("slip", right_answers());
  course.grade({"--policy", policy});
  CHECK(course.marks() == "full=16:passed slip=:review vague=:review");
}

TEST_CASE("a newer worksheet does not date the files of an older download") {
  const GradedClass course(Files{});
  const auto grade = [&](const std::string& answers, const std::string& day) {
    write_file(course.path() / "sheet.csv",
               "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last "
               "modified (submission)\n"
               "Participant 7,Ada Example,Submitted for grading,,16,Yes,\"" +
                   day + " March 2026, 9:00 AM\"\n");
    grade_zip(course, "moodle.zip", {{"Ada Example_7_assignsubmission_file/answers.yaml", answers}},
              {"--roster", course.path() / "sheet.csv", "--policy", course.path() / "policy.yaml"});
    return course.marks();
  };
  write_file(course.path() / "policy.yaml",
             "format: 1\ntime_zone: UTC\ndue: 2026-03-02 09:00\nlate: {penalty: 1}\n");
  CHECK(grade(with_a_slip(), "Sunday, 1") == "7=14:failed");
  CHECK(grade(with_a_slip(), "Wednesday, 4") == "7=:review");
  CHECK(contains(course.run("review").output, "Download them again"));
  CHECK(grade(right_answers(), "Wednesday, 4") == "7=15:passed");
}

TEST_CASE("earlier work does not come back with a download that is new to the gradebook") {
  const GradedClass course(Files{});
  Files first{{"a/answers.yaml", with_a_slip()}, {"b/answers.yaml", with_a_slip()}};
  grade_zip(course, "first.zip", first);
  grade_zip(course, "late.zip",
            {{"a/answers.yaml", right_answers()}, {"b/answers.yaml", with_a_slip() + "# again\n"}});
  first["c/answers.yaml"] = right_answers();
  grade_zip(course, "more.zip", first);
  CHECK(course.marks() == "a=16:passed b=:review c=16:passed");

  const GradedClass canvas(Files{});
  grade_zip(canvas, "late.zip", {{"onea_LATE_11_905_answers.yaml", right_answers()}});
  grade_zip(canvas, "first.zip", {{"onea_11_901_answers.yaml", with_a_slip()}});
  CHECK(canvas.marks() == "11=16:passed");
}

TEST_CASE("a download whose numbers are other people's is refused") {
  const GradedClass course(Files{});
  grade_zip(course, "own.zip",
            {{"Ada Example_7_assignsubmission_file/answers.yaml", right_answers()}});
  const Command refused = grade_zip(
      course, "other.zip", {{"Zed Other_7_assignsubmission_file/answers.yaml", with_a_slip()}});
  CHECK(contains(refused.errors, "7 is now Zed Other"));
  CHECK(course.marks() == "7=16:passed");
}

TEST_CASE("folders that may be students' or teams' are refused") {
  const GradedClass course(
      Files{{"1/answers.yaml", right_answers()}, {"2/answers.yaml", with_a_slip()}});
  write_file(course.path() / "roster.csv", "id,name,team\n1,Ada,2\n2,Bob,2\n3,Cem,1\n");
  CHECK(contains(course.grade({"--roster", course.path() / "roster.csv"}).errors,
                 "may be the student Ada or the team"));
}

TEST_CASE("each assignment refuses the download of each other, and takes its own") {
  for (const std::string& assignment : kAssignments) {
    for (const std::string& written_for : kAssignments) {
      CAPTURE(assignment);
      CAPTURE(written_for);
      GradedClass course(class_of(written_for, {"a", "b", "c"}));
      course.assignment = assignment;
      const Command graded = course.grade();
      CHECK((graded.status == 2) == (assignment != written_for));
      CHECK(fs::exists(course.out()) == (assignment == written_for));
    }
  }
}

TEST_CASE("a refused download changes nothing, and --force takes it") {
  const GradedClass course(Files{});
  grade_zip(course, "right.zip", class_of("gpus", {"a", "b"}));
  Files before = files_in(course.out());
  for (const Files& wrong : {class_of("openmp", {"a", "b"}), class_of("openmp", {"x", "y"}),
                             class_of("cuda-memory", {"a", "b"}, false)}) {
    const Command refused = grade_zip(course, "wrong.zip", wrong, {"--seed", "3"});
    CHECK(refused.status == 2);
    CHECK(contains(refused.errors, "the download of another assignment"));
    CHECK(files_in(course.out()) == before);
  }
  CHECK(grade_zip(course, "wrong.zip", class_of("openmp", {"x", "y"}), {"--force"}).status != 2);
  CHECK(course.cell("x", "score") != "16");
}

TEST_CASE("a few students with another assignment's work, or with none, stop nobody") {
  Files files = class_of("gpus", {"a", "b", "c"});
  files.merge(class_of("openmp", {"x"}));
  files["y/answers.yaml"] = read_file(source_path("student_template/gpus/answers.yaml"));
  const GradedClass course(files);
  course.grade();
  CHECK(course.cell("a", "score") == "16");
  CHECK(course.cell("y", "score") == "0");
}

TEST_CASE("another platform's numbers do not join a class") {
  const GradedClass course(Files{{"onea_11_901_answers.yaml", right_answers()},
                                 {"twob_12_902_answers.yaml", right_answers()}});
  course.grade();
  const Command refused = grade_zip(
      course, "moodle.zip", {{"Ada Example_11_assignsubmission_file/answers.yaml", with_a_slip()}});
  CHECK(contains(refused.errors, "is a download from moodle"));
  CHECK(course.marks() == "11=16:passed 12=16:passed");
}
}  // TEST_SUITE("membership")

}  // namespace warpmark::test
