#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "archives.hpp"
#include "course/grading/grade.hpp"
#include "graded_class.hpp"
#include "marking/pipeline/marking.hpp"
#include "support/text.hpp"

// A run of `grade` that is repeated, killed or hindered.
namespace warpmark::test {
TEST_SUITE("grading") {
namespace {

/// Grades in this process, and lets the test see and change each result before it is kept.
grading::Graded grade_here(const GradedClass& course,
                           const std::function<void(const std::string&, result::Result&)>& meddle) {
  grading::Request request{{{"1"}, false, 0, "gpus"}, course.download(), course.out()};
  request.mark = [&](workers::Batch& batch) {
    for (const workers::Task& task : batch.tasks) {
      result::Result result =
          pipeline::mark(batch.assignment, submission::open_folder(task.folder), batch.options);
      meddle(task.id, result);
      batch.finished(task, {result});
    }
  };
  return grading::grade(request);
}

std::map<std::string, fs::file_time_type> times_of_exports(const GradedClass& course) {
  std::map<std::string, fs::file_time_type> times;
  for (const fs::path& file : regular_files(course.out())) {
    if (file.stem() != "gradebook") times[file] = fs::last_write_time(course.out() / file);
  }
  return times;
}

}  // namespace

TEST_CASE("one command writes the marks, the results and the pages") {
  const GradedClass course;
  const Command graded = course.grade();
  CHECK(graded.status == 3);
  CHECK(contains(graded.output, "2 with a mark, 1 for review, 0 not run."));
  CHECK(course.read("grades.csv").starts_with("id,name,score,max_score,status,"));
  CHECK(course.marks() == "full=16:passed slip=14:failed vague=:review");
  CHECK(course.field("slip", "/parts/0/findings/0/code") == "missing-answer");
  CHECK(course.field("slip", "/score") == "14");
  CHECK(course.field("vague", "/final_score") == "null");
  CHECK(course.field("slip", "/submission_hash") != course.field("full", "/submission_hash"));
  CHECK(course.field("slip", "/spec_hash").size() == 64);
  for (const char* file : {"feedback/slip.html", "class.html", "junit.xml"})
    CHECK(contains(course.read(file), "slip"));
  CHECK((fs::status(course.out()).permissions() & fs::perms::others_all) == fs::perms::none);
}

TEST_CASE("a rerun does only what changed") {
  const GradedClass course;
  course.grade();
  const auto before = times_of_exports(course);
  CHECK(contains(course.grade().output, "0 marked, 0 rescored, 3 unchanged"));
  CHECK(times_of_exports(course) == before);

  course.hand_in("vague", reference_file("answers.yaml"));
  const Command again = course.grade();
  CHECK(again.status == 0);
  CHECK(contains(again.output, "1 marked, 0 rescored, 2 unchanged"));
  CHECK(contains(again.output, "review -> 16"));
  CHECK(times_of_exports(course).at("feedback/slip.html") == before.at("feedback/slip.html"));
  CHECK(contains(course.grade({"--fresh"}).output, "3 marked"));
}

TEST_CASE("exports that were damaged come back") {
  const GradedClass course;
  course.grade();
  const std::string marks = course.marks();
  write_file(course.out() / "grades.csv", "id");
  course.grade();
  CHECK(course.marks() == marks);
  fs::remove(course.out() / "results/slip.json");
  course.grade();
  CHECK(course.field("slip", "/score") == "14");
}

TEST_CASE("an archive is marked from its own files, whatever became of the unpacked ones") {
  const GradedClass course;
  const fs::path archive = course.path() / "class.zip";
  const auto grade = [&](const std::string& answers, const std::string& parts) {
    write_file(archive, zipped({{"a/lab/answers.yaml", answers}, {"b/answers.yaml", "1a: 1"}}));
    return warpmark({"grade", "gpus", archive, "--out", course.out(), "--part", parts}).output;
  };
  const std::string answers = reference_file("answers.yaml");
  grade(answers, "1");
  CHECK(contains(course.read("feedback/a.html"), "lab"));
  CHECK(contains(grade(answers, "1"), "2 unchanged"));
  write_file(course.out() / "unpacked/a/answers.yaml", "spoilt");
  CHECK(contains(grade(answers, "1,3"), "2 rescored"));
  CHECK(course.cell("a", "score") == "24");
  CHECK(
      contains(grade(edited(answers, "9.8304", "7"), "1,3"), "1 marked, 0 rescored, 1 unchanged"));
}

TEST_CASE("the marks and the submissions may be moved") {
  const GradedClass before;
  const GradedClass after(Files{});
  before.grade();
  fs::rename(before.out(), after.out());
  fs::rename(before.download(), after.download());
  CHECK(contains(after.grade().output, "3 unchanged"));
  CHECK(contains(after.run("review").output, after.string()));
}

TEST_CASE("a new tolerance shows whose marks move") {
  const SpecCopy spec;
  GradedClass course;
  course.assignment = spec.assignment();
  course.hand_in("vague", edited(reference_file("answers.yaml"), "9.8304", "9.531"));
  course.grade();
  spec.edit("gpus/assignment.yaml", "tolerance: 1 %", "tolerance: 5 %");
  const Command rescored = course.grade();
  CHECK(contains(rescored.output, "0 marked, 3 rescored"));
  CHECK(contains(rescored.output, "1 mark has moved"));
  CHECK(contains(course.read("changes.csv"), ",14,16,part 1: 14 -> 16\n"));
}

TEST_CASE(
    "a broken compiler costs no credits, new credits need no compiler, and the seed stays "
    "secret") {
  const SpecCopy spec;
  GradedClass course(
      Files{{"faulty/scale.cu", read_file(source_path("examples/faulty/scale.cu"))}});
  course.assignment = spec.assignment();
  course.options = {"--part", "4", "--quick"};
  course.environment = "WARPMARK_NVCC=/bin/false";
  course.grade();
  CHECK(course.marks() == "faulty=:not-run");
  course.environment = "";
  CHECK(course.grade().status == 0);
  REQUIRE(course.marks() == "faulty=16:failed");
  CHECK_FALSE(contains(course.read("feedback/faulty.html"), course.field("faulty", "/seed")));
  CHECK_FALSE(contains(course.read("feedback/faulty.html"), course.path().string()));
  spec.edit("gpus/4-benchmark.yaml", "timer-not-synchronized:\n      credits: 6",
            "timer-not-synchronized:\n      credits: 1");
  course.environment = "WARPMARK_NVCC=/bin/false";
  CHECK(contains(course.grade().output, "1 rescored"));
  CHECK(course.marks() == "faulty=21:failed");
}

TEST_CASE("each gradebook draws a seed of its own, and keeps the last that it was given") {
  const GradedClass one;
  const GradedClass other;
  one.grade();
  other.grade();
  CHECK(one.field("full", "/seed") != other.field("full", "/seed"));
  one.grade({"--seed", "0"});
  CHECK(contains(one.grade().output, "3 unchanged"));
  CHECK(one.field("full", "/seed") == "0");
}

TEST_CASE("a kill loses no finished result, and what is unfinished is not a zero") {
  const GradedClass course;
  const pid_t child = fork();
  if (child == 0) {
    try {
      grade_here(course, [](const std::string& id, result::Result&) {
        if (id == "slip") std::raise(SIGKILL);
      });
    } catch (...) {
      _exit(2);
    }
    _exit(1);
  }
  int status = 0;
  waitpid(child, &status, 0);
  REQUIRE(WIFSIGNALED(status));
  CHECK(course.run("export").status == 3);
  CHECK(course.marks() == "full=16:passed slip=:not-run vague=:not-run");
  const grading::Graded resumed = grade_here(course, [](const std::string&, result::Result&) {});
  CHECK(resumed.unchanged == 1);
  CHECK(course.marks() == "full=16:passed slip=14:failed vague=:review");
}

TEST_CASE("killed in the middle of any write, a run resumes to the same files") {
  GradedClass clean;
  clean.grade();
  int deaths = 0;
  // A write past the limit ends the process, wherever it has got to.
  for (int blocks = 0; blocks <= 400; blocks += 31) {
    GradedClass course;
    course.environment = fmt::format("ulimit -c 0; ulimit -f {};", blocks);
    if (!contains(course.grade().output, "with a mark")) ++deaths;
    course.environment = "";
    CAPTURE(blocks);
    CHECK(course.grade().status == 3);
    CHECK(course.read("grades.csv") == clean.read("grades.csv"));
    CHECK(regular_files(course.out()) == regular_files(clean.out()));
  }
  CHECK(deaths >= 6);
}

TEST_CASE("a full disk ends the run with its cause, and room lets it finish") {
  GradedClass course;
  for (int i = 0; i < 12; ++i)
    course.hand_in(fmt::format("more{}", i), reference_file("answers.yaml"));
  course.grade();
  const fs::path disk = course.path() / "disk";
  fs::create_directory(disk);
  write_file(course.path() / "fill.sh", R"(cd "$1"; shift
      for room in 0 40 90 160 240 330 400 480 560; do
        rm -rf disk/*
        head -c $(((2048 - room) * 1024)) /dev/zero >disk/filler
        "$@" >/dev/null 2>>errors
        rm disk/filler
        "$@" >>resumed
        cmp disk/marks/grades.csv marks/grades.csv || exit 1
      done)");
  const std::string folder = shell_word(course.string());
  const Command filled =
      warpmark({"grade", "gpus", "class", "--out", "disk/marks", "--part", "1"},
               fmt::format("{0} --dev-bind / / --size 2097152 --tmpfs {1}/disk sh {1}/fill.sh {1}",
                           shell_word(find_program("bwrap").value_or("bwrap").string()), folder));
  CHECK_MESSAGE(filled.status == 0, filled.errors, filled.output);
  const std::string errors = read_file(course.path() / "errors");
  CHECK(contains(errors, "disk is full. What was finished is kept."));
  CHECK(contains(errors, "No space left on device"));
  CHECK(contains(read_file(course.path() / "resumed"), "0 marked, 0 rescored, 15 unchanged"));
}

TEST_CASE("a second grader on the same folder is turned away") {
  const GradedClass course;
  Command second;
  grade_here(course, [&](const std::string& id, result::Result&) {
    if (id == "slip") second = course.grade();
  });
  CHECK(second.status == 2);
  CHECK(contains(second.errors, "another warpmark is working here"));
  CHECK(course.marks() == "full=16:passed slip=14:failed vague=:review");
}

TEST_CASE("impossible credits from a check are not-run, and are tried again") {
  const GradedClass course;
  grade_here(course, [](const std::string& id, result::Result& result) {
    if (id == "full") result.parts[0].items[0].score = 99;
    if (id == "slip") result.parts[0].findings[0].credits = -1.5;
    if (id == "vague") result.parts[0].reviews[0].credits = NAN;
  });
  CHECK(course.marks() == "full=:not-run slip=:not-run vague=:not-run");
  CHECK(grade_here(course, [](const std::string&, result::Result&) {}).marked == 3);
  CHECK(course.marks() == "full=16:passed slip=14:failed vague=:review");
}

TEST_CASE("a submission that cannot be read stops no other, and is no zero") {
  const GradedClass course;
  write_file(course.download() / "broken.zip", "PK\x03\x04 and no more");
  for (int i = 0; i < 5001; ++i) write_file(course.download() / fmt::format("heap/{}", i), "");
  CHECK(course.grade().status == 3);
  CHECK(course.cell("full", "score") == "16");
  CHECK(course.cell("broken", "score").empty());
  CHECK(course.cell("heap", "score").empty());
}

TEST_CASE("students' text stays text") {
  const std::string name = "=cmd|'a,b' \"<b>\"";
  const std::string bytes = std::string("1a:\n  single: \xFF\x1B[2J") + '\0' + "1 or 2 <script>\n";
  const Files files{{"1/answers.yaml", bytes}};
  GradedClass course(files);
  write_file(course.path() / "roster.csv",
             fmt::format("id,name\n1,\"{}\"\n2,@absent\n", replace_all(name, "\"", "\"\"")));
  course.environment = "LC_ALL=de_DE.UTF-8";
  const Command graded = course.grade({"--roster", course.path() / "roster.csv"});
  CHECK(contains(graded.output, "2 (@absent)"));
  CHECK(course.cell("1", "name") == "'" + name);
  CHECK(course.cell("2", "name") == "'@absent");
  CHECK(course.marks() == "1=:review 2=:missing");
  CHECK(course.field("1", "/student/name") == name);
  for (const std::string& text : {course.read("results/1.json"), course.read("feedback/1.html"),
                                  course.read("junit.xml"), course.run("review").output}) {
    CHECK(printable(text, 1 << 20) == text);
    CHECK_FALSE(contains(text, "\\u0000"));
  }
  CHECK_FALSE(contains(course.read("feedback/1.html"), "<script>"));
  course.grade();
  CHECK(course.marks() == "1=:review 2=:missing");
}

TEST_CASE("a wrong call changes nothing") {
  const GradedClass course;
  const auto refusal = [&](const std::string& assignment, const fs::path& from,
                           const fs::path& to) {
    const Command refused = warpmark({"grade", assignment, from, "--out", to, "--part", "1"});
    return refused.status == 2 ? refused.errors : "";
  };
  CHECK(contains(refusal("gpus", course.path() / "none", course.out()), "no such file"));
  CHECK_FALSE(fs::exists(course.out()));
  CHECK(contains(course.run("export").errors, "holds no gradebook.sqlite"));
  CHECK(contains(refusal("gpus", course.download(), course.download() / "slip"),
                 "among the submissions"));
  fs::create_directories(course.path() / "unpacked/class");
  CHECK(contains(refusal("gpus", course.path() / "unpacked/class", course.path()),
                 "which grade writes to"));

  course.grade();
  const SpecCopy spec;
  spec.edit("gpus/assignment.yaml", "name: gpus", "name: other");
  CHECK(contains(refusal(spec.assignment(), course.download(), course.out()),
                 "holds the marks of 'gpus'"));
  CHECK(contains(refusal("gpus", Folder().path(), course.out()), "no submission"));
  CHECK(contains(course.grade().output, "3 unchanged"));
}
}  // TEST_SUITE("grading")

}  // namespace warpmark::test
