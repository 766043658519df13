#include "support/own_files.hpp"

#include <doctest/doctest.h>

#include "archives.hpp"
#include "graded_class.hpp"
#include "support/text.hpp"

// warpmark replaces only what it wrote itself, and shuts other users out of marks and keys.
namespace warpmark::test {
TEST_SUITE("own_files") {
namespace {

bool is_open_to_all(const fs::path& path) {
  return (fs::status(path).permissions() & fs::perms::others_all) != fs::perms::none;
}

}  // namespace

TEST_CASE("a file is replaced only as warpmark left it, however often it was written") {
  const Folder folder;
  const fs::path name = "odd\nname.txt";
  for (int round = 0; round < 20; ++round)
    OwnFiles(folder.path()).write(name, std::to_string(round));
  CHECK(regular_files(folder.path()).size() == 2);
  CHECK(fs::file_size(folder.path() / OwnFiles::kLedger) < 600);
  for (const std::string mine : {"mine", "mine again"}) {
    write_file(folder.path() / name, mine);
    OwnFiles own(folder.path());
    own.write(name, "new");
    CHECK(own.notes().size() == 1);
  }
  CHECK(read_file(folder.path() / name) == "new");
  CHECK(read_file(folder.path() / "odd\nname.kept-1.txt") == "mine");
  CHECK(read_file(folder.path() / "odd\nname.kept-2.txt") == "mine again");
}

TEST_CASE("links, folders and files that are in the way are kept, and not written through") {
  const Folder folder(Files{{"target", "mine"}, {"folder/inner", "mine"}, {"file", "mine"}});
  fs::create_symlink("target", folder.path() / "link");
  OwnFiles own(folder.path());
  for (const char* name : {"link", "folder", "file/inner"}) own.write(name, "new");
  for (const char* name : {"target", "link.kept-1", "folder.kept-1/inner", "file.kept-1"})
    CHECK(read_file(folder.path() / name) == "mine");
  CHECK(read_file(folder.path() / "link") == "new");
}

TEST_CASE("grade keeps what was in its folder before, and says where") {
  const GradedClass course;
  for (const char* file : {"grades.csv", "results/full.json", "feedback/notes.txt"})
    write_file(course.out() / file, "mine");
  const Command graded = course.grade();
  CHECK(contains(graded.output, "is kept as grades.kept-1.csv."));
  CHECK(course.marks() == "full=16:passed slip=14:failed vague=:review");
  for (const char* file : {"grades.kept-1.csv", "results/full.kept-1.json", "feedback/notes.txt"})
    CHECK(course.read(file) == "mine");
  CHECK_FALSE(contains(course.run("export").output, "is kept as"));
}

TEST_CASE("an export that a marker has changed is kept, also where it is no longer written") {
  const GradedClass course;
  course.grade();
  const std::string sheet = course.read("grades.csv") + "my own row\n";
  write_file(course.out() / "grades.csv", sheet);
  write_file(course.out() / "feedback/slip.html", "annotated");
  CHECK(contains(course.run("remove", {"slip"}).output, "is kept as slip.kept-1.html."));
  CHECK(course.read("grades.kept-1.csv") == sheet);
  CHECK(course.read("feedback/slip.kept-1.html") == "annotated");
  CHECK(course.marks() == "full=16:passed vague=:review");
  CHECK_FALSE(fs::exists(course.out() / "feedback/slip.html"));
}

TEST_CASE("what the similarity tools wrote outlives every command") {
  const GradedClass course;
  for (const std::string id : {"full", "slip"})
    write_file(course.download() / id / "a.cu", "// " + id + "\n");
  course.grade();
  const Files theirs{{"results.zip", "JPlag"}, {"dolos-report/pairs.csv", "Dolos"}};
  for (const auto& [name, text] : theirs) write_file(course.out() / "similarity" / name, text);
  course.run("override", {"vague", "1", "3", "--why", "so"});
  course.run("export");
  write_file(course.download() / "full/a.cu", "// later\n");
  course.grade();
  course.run("remove", {"slip"});
  for (const auto& [name, text] : theirs) CHECK(course.read("similarity/" + name) == text);
  CHECK(course.read("similarity/joined/full.cpp") == "// later\n");
  CHECK_FALSE(fs::exists(course.out() / "similarity/submissions/slip"));
}

TEST_CASE("a marker's notes in an unpacked submission outlive its next version") {
  const GradedClass course;
  const fs::path archive = course.path() / "class.zip";
  const auto grade = [&](const std::string& comment) {
    const std::string answers = reference_file("answers.yaml") + comment;
    write_file(archive, zipped({{"a/answers.yaml", answers}, {"b/answers.yaml", answers}}));
    return warpmark({"grade", "gpus", archive, "--out", course.out(), "--part", "1"}).output;
  };
  grade("");
  write_file(course.out() / "unpacked/a/.notes", "mine");
  CHECK(contains(grade("# later\n"), "is kept as a.kept-1."));
  CHECK(course.read("unpacked/a.kept-1/.notes") == "mine");
  CHECK_FALSE(fs::exists(course.out() / "unpacked/b.kept-1"));
}

TEST_CASE("in a folder that is open to all, nothing that grade writes is") {
  const std::string answers = reference_file("answers.yaml");
  GradedClass course(Files{{"Ada Example_12_assignsubmission_file/lab.zip",
                            zipped({{"answers.yaml", answers}, {"a.cu", "// a\n"}})},
                           {"Bob Example_13_assignsubmission_file/answers.yaml",
                            edited(answers, "9.8304 TFLOP/s", "9.8304 or 19.6 TFLOP/s")}});
  course.environment = "umask 0;";
  fs::create_directories(course.out() / "feedback");
  for (const fs::path& folder : {course.out(), course.out() / "feedback"})
    fs::permissions(folder, fs::perms{0755});
  course.grade();
  course.run("review", {"--sheet", course.out() / "sheet.csv"});
  course.run("override", {"13", "1", "3", "--why", "so"});
  std::vector<std::string> open;
  for (const fs::path& folder : {course.out(), course.out() / "feedback"}) {
    CHECK(fs::status(folder).permissions() == fs::perms{0755});
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (is_open_to_all(entry.path())) open.push_back(entry.path().filename());
    }
  }
  CHECK(open == std::vector<std::string>{"feedback"});
  for (const char* file :
       {"unpacked", "similarity", "sheet.csv", "changes.csv", "moodle-feedback.zip"})
    CHECK(fs::exists(course.out() / file));
}

TEST_CASE("a report replaces an earlier report, and keeps any other file") {
  const Folder folder(Files{{"notes.json", "{\"mine\": 1}"}, {"notes.html", "<p>mine"}});
  const auto check = [&] {
    return warpmark({"check", "gpus", source_path("reference/gpus"), "--part", "1", "--json",
                     folder.path() / "notes.json", "--html", folder.path() / "notes.html"})
        .errors;
  };
  CHECK(contains(check(), "is kept as notes.kept-1.json."));
  CHECK(check().empty());
  CHECK(read_file(folder.path() / "notes.kept-1.html") == "<p>mine");
  CHECK(regular_files(folder.path()).size() == 4);
}
}  // TEST_SUITE("own_files")

}  // namespace warpmark::test
