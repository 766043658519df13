#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "archives.hpp"
#include "graded_class.hpp"
#include "marking/spec/handout.hpp"
#include "support/text.hpp"

TEST_SUITE("file_search") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

std::string sample(const std::string& name) {
  return read_file(source_path("tests/data/files/" + name));
}

std::string answers() { return reference_file("answers.yaml"); }
std::string blank_form() { return read_file(source_path("student_template/gpus/answers.yaml")); }
std::string blocks() { return reference_file("block_size.csv"); }
std::string sizes() { return reference_file("problem_size.csv"); }

/// The reference's answers, data and plots, with these changes. An empty file is taken away.
Files work_with(Files files) {
  for (const char* name :
       {"answers.yaml", "block_size.csv", "block_size.svg", "problem_size.csv", "problem_size.svg"})
    files.emplace(name, reference_file(name));
  std::erase_if(files, [](const auto& file) { return file.second.empty(); });
  return files;
}

result::Part marks_with(const std::string& part, const Files& changes) {
  return mark_files(part, work_with(changes));
}

std::string outcome(const std::string& part, const Files& changes) {
  return verdict_of(marks_with(part, changes));
}

/// Nothing is lost, and the first review names the file.
void expect_review(const std::string& part, const Files& changes, const std::string& file) {
  CAPTURE(file);
  const result::Part marks = marks_with(part, changes);
  CHECK(codes_of(marks.findings) == "-");
  CHECK(marks.score() + marks.pending() == marks.max_score);
  CHECK(std::ranges::any_of(marks.reviews, [&](const result::Finding& review) {
    return contains(review.message, file);
  }));
}

/// What lies in many a folder, and is no answer, table or plot.
Files bystanders() {
  const Folder start;
  REQUIRE(test::warpmark({"init", "gpus", start.string()}).status == 0);
  REQUIRE(test::warpmark({"check", "gpus", start.string(), "--part", "1", "--html",
                          start.path() / "report.html", "--json", start.path() / "report.json"})
              .status == 1);
  return Files{{"handout.md", read_file(start.path() / "handout.md")},
               {"report.html", read_file(start.path() / "report.html")},
               {"report.json", read_file(start.path() / "report.json")},
               {"README.md", "# Lab 1\nRun `./scale 1000000 10 168 256`.\n2d: a 32 x 32 grid\n"},
               {"slurm-51.out", "upload 0.31 s 25.9 GB/s\ncompute 0.02 s 650 GB/s\n"},
               {"block_size.sbatch", "for t in 8 16 32 64 128 256 512 1024; do\n"},
               {"answers.yaml:Zone.Identifier", "[ZoneTransfer]\nZoneId=3\n"},
               {"profile.ncu-rep", std::string("NVR\0\1", 5)},
               {"LICENSE", "Copyright 2026 Ada\n"},
               {"plot.py", "figure(figsize=(6, 4))\n"},
               {"scale.cu", "// 2d: a 32 x 32 grid\n"},
               {"scale", std::string("\177ELF\2\1\1\0", 8)}};
}

const std::string kWebp("RIFF\x20\0\0\0WEBPVP8 \x10\0\0\0", 20);
const std::string kOldExcel("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\0\0", 10);

}  // namespace

TEST_CASE("a class whose files have other names and forms gets its marks, or a marker") {
  const std::map<std::string, Files> changes{
      {"blank_plus_final", {{"answers.yaml", blank_form()}, {"answers_final.yaml", answers()}}},
      {"copy", {{"answers.yaml", ""}, {"answers - Copy.yaml", answers()}}},
      {"data_sheets", {{"block_size.csv", ""}, {"block_size - Sheet1.csv", blocks()}}},
      {"data_txt", {{"block_size.csv", ""}, {"block_size.txt", blocks()}}},
      {"data_xlsx", {{"block_size.csv", ""}, {"block_size.xlsx", sample("block_size.xlsx")}}},
      {"docx", {{"answers.yaml", ""}, {"answers.docx", sample("answers.docx")}}},
      {"jpeg", {{"block_size.svg", ""}, {"block_size.png", sample("block_size.jpg")}}},
      {"md", {{"answers.yaml", ""}, {"answers.md", answers()}}},
      {"named", {{"answers.yaml", ""}, {"answers_ada.yaml", answers()}}},
      {"pdf", {{"answers.yaml", ""}, {"answers.pdf", sample("answers.pdf")}}},
      {"singular", {{"answers.yaml", ""}, {"answer.yaml", answers()}}}};
  Files download;
  for (const auto& [id, changed] : changes) {
    for (const auto& [name, content] : work_with(changed)) download[fs::path(id) / name] = content;
  }
  GradedClass course(download);
  course.options = {"--part", "1,2,3,5,6"};
  CHECK(course.grade().status == 3);
  for (const auto& entry : changes) {
    const std::string& id = entry.first;
    CAPTURE(id);
    const bool needs_a_marker = id == "docx" || id == "pdf";
    CHECK(course.cell(id, "status") == (needs_a_marker ? "review" : "passed"));
    CHECK(course.cell(id, "score") == (needs_a_marker ? "" : "70"));
  }
  CHECK(contains(course.read("feedback/jpeg.html"), "data:image/jpeg;base64,"));
  CHECK(contains(course.read("feedback/pdf.html"), "A marker will look in answers.pdf."));
}

TEST_CASE("answers are found by the questions that they answer") {
  for (const char* name : {"solution.yml", "Lösung.txt", "README.md", "hw1/ada", "answers.yaml~"}) {
    CAPTURE(name);
    CHECK(outcome("2", {{"answers.yaml", blank_form()}, {name, answers()}}) == "-");
  }
  const std::string draft = answers().substr(0, answers().find("2a:"));
  CHECK(outcome("2", {{"answers.yaml", draft}, {"final.txt", answers()}}) == "-");
}

TEST_CASE("what only lies beside the work casts no doubt, and stands in for none") {
  const Files beside = bystanders();
  for (const char* part : {"1", "2", "3", "5", "6"}) CHECK(outcome(part, beside) == "-");
  Files unstarted = beside;
  unstarted["README.md"] = "# Lab 1\nRun make.\n";
  unstarted["answers.yaml"] = blank_form();
  CHECK(verdict_of(mark_files("1", unstarted)) == "missing-answer");
  CHECK(verdict_of(mark_files("5", unstarted)) == "missing-answer+missing-file+missing-file");
  CHECK(outcome("1", {{"answers.yaml", ""}}) == "missing-file");
  CHECK(outcome("5", {{"block_size.csv", ""}}) == "missing-file+no-data");
  CHECK(outcome("6", {{"problem_size.csv", ""}}) == "missing-file+no-data+no-data");
  CHECK(outcome("5", {{"block_size.svg", ""}}) == "missing-file");
}

TEST_CASE("backups, notes, logs and reports do not rival the file that was asked for") {
  const std::string other = edited(answers(), "9.8304", "19.6");
  const std::string slower = edited(blocks(), "38.8535", "30");
  for (const char* name :
       {"answers.yaml~", "answers.yaml.bak", "answers.kept-1.yaml", "answers_old.yaml",
        "old/answers.yaml", "Backup2/answers.yaml", "draft.txt"})
    CHECK(outcome("1", {{name, other}}) == "-");
  for (const char* name : {"block_size.log", "block_size_output.txt", "block_size.kept-1.csv",
                           "first_try.csv", "slurm-5.out"})
    CHECK(outcome("5", {{name, slower}}) == "-");
  CHECK(outcome("5", {{"report.pdf", sample("answers.pdf")},
                      {"block_size.xlsx", sample("block_size.xlsx")},
                      {"block_size.xls", kOldExcel}}) == "-");
  CHECK(outcome("1", {{"answers.yaml", other}, {"report.pdf", sample("answers.pdf")}}) ==
        "wrong-value");
}

TEST_CASE("real rivals that differ go to review") {
  const std::string other = edited(answers(), "9.8304", "19.6");
  const std::string slower = edited(blocks(), "38.8535", "30");
  for (const char* name : {"final.yaml", "answers_final_draft.yaml", "README.md", "corrected.txt"})
    expect_review("1", {{name, other}}, name);
  expect_review("1", {{"answers.yaml", "1a:\n  single: 1 TFLOP/s"}, {"final.txt", answers()}},
                "final.txt");
  expect_review("5", {{"block_size_final.csv", slower}}, "block_size_final.csv");
  expect_review("5", {{"block_size.csv", ""}, {"a.csv", blocks()}, {"b.csv", slower}}, "b.csv");
}

TEST_CASE("answers that may be in a file which cannot be read go to a marker") {
  const Files unread{{"report.pdf", sample("answers.pdf")},
                     {"Abgabe.docx", sample("answers.docx")},
                     {"lab.odt", zipped({{"content.xml", "x"}})},
                     {"answers.txt", "{\\rtf1 1a: 9.83}"},
                     {"lab1.ipynb", "{\"cells\": []}"},
                     {"IMG_2056.jpg", sample("block_size.jpg")},
                     {"IMG_0005.HEIC", std::string("\0\0\0\x18"
                                                   "ftypheic",
                                                   12)},
                     {"lab.zip", zipped({{"answers.yaml", answers()}})},
                     {"answers.md", "The CPUs reach 9.83 TFLOP/s, and half of that in double."},
                     {"notes.txt", "Q 1a) 9.83 and 4.92 TFLOP/s\nQ 1b) 32.3 and 2.02 TFLOP/s\n"}};
  for (const auto& [name, content] : unread) {
    expect_review("3", {{"answers.yaml", blank_form()}, {name, content}}, name);
    expect_review("5", {{"answers.yaml", ""}, {name, content}}, name);
  }
}

TEST_CASE("with no answers at all, any text of the student's may hold them") {
  const Files texts{{"README.md", "The CPUs reach 9.83 TFLOP/s."},
                    {"ex1.txt", "a)\n  single: 9.83 TFLOP/s\n"},
                    {"hw.json", R"({"1a": {"single": "9.83 TFLOP/s"}})"},
                    {"link.txt", "https://example.org/document"},
                    {"Homework.url", "[InternetShortcut]\n"},
                    {"answers.gdoc", "{}"},
                    {"main.cu", "/*\n" + answers() + "*/\n"},
                    {"scale.cu", "// " + replace_all(answers(), "\n", "\n// ")},
                    {"answers.yaml", "# " + replace_all(answers(), "\n", "\n# ")}};
  for (const auto& [name, content] : texts) {
    Files files{{"answers.yaml", blank_form()}};
    files[name] = content;
    expect_review("1", files, name);
  }
  expect_review("1",
                {{"answers.yaml", answers().substr(answers().find("2a:"))},
                 {"README.md", "## Exercise 1\na) 9.83 and 4.92\nb) 32.3 and 2.02\n"}},
                "README.md");
}

TEST_CASE("a line that no answer accounts for sends the missing answer to a marker") {
  const std::string given =
      "3a:\n  bytes_in_flight: 480 kB\n  threads: 40000\n  bytes_per_thread: 12\n";
  for (const char* rest : {"3b:\n  shape: 1024 x 1", "\n3b: 1024 x 1", "3c:\n  block: 1024 x 1",
                           "3b:\n  width: 1024", "3b:\n  why: 1024 x 1 stays in a row",
                           "3b:\n  block:  # width x height 1024 x 1", "3b:\n  # 1024 x 1"})
    expect_review("3", {{"answers.yaml", given + rest}}, "line 6 of answers.yaml");
  expect_review("1", {{"answers.yaml", edited(answers(), "1b:", "")}}, "line 2 of answers.yaml");
  for (const char* rest :
       {"3b:\n  block:  # width x height", "3b:\n  block:  # TODO",
        "3b:\n  shape:", "3b:\n  why: No time was left.", "1a:\n  cores: 96", "Student ID: 4711"}) {
    CAPTURE(rest);
    CHECK(outcome("3", {{"answers.yaml", given + rest}}) == "missing-answer");
  }
}

TEST_CASE("other spellings of a key are read, and working is not taken for one") {
  for (const char* text :
       {"1a.single = 9.83\n1a.double = 4.92", "1a)\n  single = 9.83\n  double = 4.92",
        "1a single: 9.83\n1a double: 4.92",
        "1a:\n  Single precision: 9.83\n  double-precision: 4.92"}) {
    CAPTURE(text);
    CHECK(marks_with("1", {{"answers.yaml", text}}).score() ==
          marks_with("1", {{"answers.yaml", answers().substr(0, answers().find("1b:"))}}).score());
  }
  CHECK(outcome("5", {{"answers.yaml", edited(answers(), "block_size:", "blocksize:")}}) == "-");
  CHECK(marks_with("3", {{"answers.yaml", "3a:\n  bytes_per_thread:\n    threads = 40000"}})
            .score() == 0);
}

TEST_CASE("of answers in several files, those that were read are marked and the rest wait") {
  const size_t cut = answers().find("2c:");
  const Files typed{{"answers.yaml", answers().substr(cut)}};
  for (const auto& [name, content] :
       Files{{"page.jpg", sample("block_size.jpg")}, {"first.yaml", answers().substr(0, cut)}}) {
    Files files = typed;
    files[name] = content;
    expect_review("2", files, name);
    CHECK(marks_with("2", files).score() > 0);
    CHECK(outcome("3", files) == "-");
  }
}

TEST_CASE("data is found by its columns, whatever its name says") {
  const Files unnamed{
      {"block_size.csv", ""}, {"problem_size.csv", ""}, {"a.dat", sizes()}, {"b.tsv", blocks()}};
  const Files swapped{{"block_size.csv", sizes()}, {"problem_size.csv", blocks()}};
  const Files stacked{{"block_size.csv", ""},
                      {"problem_size.csv", ""},
                      {"results.md", "Part 5\n" + blocks() + "\nPart 6\n" + sizes()}};
  const Files appended{{"block_size.csv", blocks() + sizes()}, {"problem_size.csv", ""}};
  for (const Files& files : {unnamed, swapped, stacked, appended}) {
    CHECK(outcome("5", files) == "-");
    CHECK(outcome("6", files) == "-");
  }
  const std::string bare = replace_all(blocks().substr(blocks().find('\n')), ",simulated", "");
  CHECK(outcome("5", {{"block_size.csv", ""}, {"part5/data.txt", bare}}) == "-");
  CHECK(outcome("5", {{"block_size.csv", ""}, {"results.xlsx", sample("block_size.xlsx")}}) == "-");
  // A sweep of sizes may list its constant block size, and a sweep of block sizes its copies.
  const std::string wide_sizes =
      edited(replace_all(sizes(), "simulated", "256"), "source", "threads");
  CHECK(outcome("5", {{"block_size.csv", ""}, {"problem_size.csv", ""}, {"a.csv", wide_sizes}}) ==
        "missing-file+no-data");
  const std::string wide_blocks = edited(
      edited(replace_all(blocks(), "simulated", "26"), "source", "d2h"), "threads", "block_size");
  CHECK(outcome("6", {{"block_size.csv", wide_blocks}, {"problem_size.csv", ""}}) ==
        "missing-file+no-data+no-data");
}

TEST_CASE("of tables side by side, the one that the file is called after is read") {
  const std::vector<std::string> left = split(trim(blocks()), '\n');
  std::vector<std::string> lines = split(trim(sizes()), '\n');
  for (size_t i = 0; i < lines.size(); ++i)
    lines[i].insert(0, (i < left.size() ? left[i] : ",,") + ",,");
  const Files files{{"block_size.csv", ""}, {"problem_size.csv", join(lines, "\n")}};
  CHECK(outcome("6", files) == "-");
  expect_review("5", files, "problem_size.csv");
}

TEST_CASE("data that may be in a file which cannot be read or assigned goes to a marker") {
  const Files unread{{"block_size.xls", kOldExcel},
                     {"results.ods", zipped({{"content.xml", "x"}})},
                     {"block_size.xlsx", sample("block_size.xlsx").substr(0, 900)},
                     {"report.pdf", sample("answers.pdf")},
                     {"table.png", sample("block_size.jpg")},
                     {"results.npy", std::string("\x93NUMPY\1\0", 8)},
                     {"block_size.json", R"({"32": 150, "64": 290, "128": 515})"},
                     {"numbers.txt", "32 150\n64 290\n128 515\n256 644\n512 657\n"}};
  for (const auto& [name, content] : unread)
    expect_review("5", {{"block_size.csv", ""}, {name, content}}, name);
  expect_review("5",
                {{"block_size.csv", "threads,kernel [GB/s]\n"},
                 {"try.csv", "threads,kernel [GB/s]\n32,150\n64,290\n128,515\n"},
                 {"block_size.xls", kOldExcel}},
                "block_size.xls");
}

TEST_CASE("a plot that may be in a file which cannot be read or assigned goes to a marker") {
  const Files unread{{"block_size.webp", kWebp},
                     {"block_size.png", kWebp},
                     {"IMG_2056.jpg", sample("block_size.jpg")},
                     {"figure", reference_file("block_size.svg")},
                     {"report.docx", sample("answers.docx")},
                     {"results.xlsx", zipped({{"xl/charts/chart1.xml", "x"}})}};
  for (const auto& [name, content] : unread)
    expect_review("5", {{"block_size.svg", ""}, {name, content}}, name);
  expect_review("5", {{"block_size.svg", "<svg/>"}, {"new.jpg", sample("block_size.jpg")}},
                "new.jpg");
  CHECK(outcome("5", {{"block_size.svg", ""}, {"part5/plot.jpg", sample("block_size.jpg")}}) ==
        "-");
  CHECK(outcome("5", {{"block_size.svg", ""}, {"problem_size.webp", kWebp}}) == "missing-file");
}

TEST_CASE("many files are not all searched, and those that were passed over are a doubt") {
  Files files{{"block_size.csv", ""}, {"block_size.svg", ""}};
  for (int i = 0; i < 210; ++i) files[fmt::format("notes/{:03}.txt", i)] = "nothing";
  for (int i = 0; i < 5; ++i) files[fmt::format("block_size_{}.svg", i)] = "<svg/>";
  expect_review("5", files, "notes/205.txt");
  expect_review("5", files, "block_size_4.svg");
}

TEST_CASE("a manual check's file may have any name, but the handout is none") {
  const SpecCopy copy;
  copy.edit("gpus/3-kernel-on-paper.yaml", "credits: 8", "credits: 9");
  copy.edit("gpus/3-kernel-on-paper.yaml", "checks:",
            "checks:\n  - {kind: manual, id: roof, title: A roofline, credits: 1, files: roof.py}");
  const spec::Assignment assignment = spec::load_assignment(copy.assignment());
  const auto verdict_with = [&](const Files& files) {
    return verdict_of(mark_part("3", Folder(work_with(files)).path(), true, assignment));
  };
  const std::string handout = spec::fill_in(source_path("exercises/gpus/handout.md"), assignment);
  CHECK(verdict_with({{"handout.md", handout}}) == "missing-file");
  for (const auto& file : Files{{"model.py", "print(1)"}, {"roofline.m", "1"}, {"scan", kWebp}})
    CHECK(verdict_with({file}) == "- review:for-a-marker");
}

TEST_CASE("no assignment's handout or template passes for answers") {
  for (const char* name : {"cuda-memory", "distributed", "mpi", "openmp", "portability"}) {
    CAPTURE(name);
    const Folder start;
    REQUIRE(test::warpmark({"init", name, start.string()}).status == 0);
    CHECK(verdict_of(mark_part("1", start.path(), true, spec::load_assignment(name))) ==
          "missing-answer");
  }
}

}  // TEST_SUITE("file_search")
