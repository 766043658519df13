#include "course/intake/unpacking.hpp"

#include <doctest/doctest.h>

#include "archives.hpp"
#include "support/text.hpp"

TEST_SUITE("unpacking") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

struct Unpacked {
  Files files;
  std::string doubts;
  std::string notes;
};

Unpacked unpack(const Files& handed_in, const intake::UnpackingLimits& limits = {}) {
  const Folder scratch;
  intake::Unpacking unpacking(false, limits);
  submission::visit_entries(Folder(handed_in).path(), [&](const submission::Entry& entry) {
    unpacking.add(entry.path, entry);
    return true;
  });
  intake::HandIn hand_in{.folder = scratch.path() / "done"};
  unpacking.finish(hand_in);
  CHECK(regular_files(scratch.path()).size() == regular_files(hand_in.folder).size());
  return {files_in(hand_in.folder), join(hand_in.doubts, " "), join(hand_in.notes, " ")};
}

std::string right_answers() { return reference_file("answers.yaml"); }

std::string wrong_answers() { return "1a:\n  single: 1 TFLOP/s\n"; }

}  // namespace

TEST_CASE("each kind of archive, also within another, without a Mac's metadata") {
  for (const std::string ending : {".zip", ".tar", ".tgz", ".tar.bz2", ".tar.xz", ".7z"}) {
    CAPTURE(ending);
    const std::string inner = packed(ending, {{"lab1/kernel.cu", "k"},
                                              {"lab1/.DS_Store", "x"},
                                              {"lab1/.git/config", "x"},
                                              {"__MACOSX/lab1/._kernel.cu", "x"}});
    const Unpacked unpacked = unpack({{"OUTER.ZIP", zipped({{"inner" + ending, inner}})}});
    CHECK(unpacked.files == Files{{"kernel.cu", "k"}});
    CHECK(unpacked.doubts.empty());
    CHECK(contains(unpacked.notes, "'OUTER/inner" + ending + "' was unpacked."));
  }
}

TEST_CASE("names that a shell would misread stay as they are") {
  const Files files{{"my kernel (1).cu", "a"}, {"a+b&c.cu", "b"}, {"o'neil.cu", "c"}};
  CHECK(unpack({{"lab.zip", zipped(files)}}).files == files);
}

TEST_CASE("a folder and its archive are one; two versions are a doubt") {
  const Unpacked twice = unpack({{"lab/k.cu", "k"}, {"lab.zip", zipped({{"lab/k.cu", "k"}})}});
  CHECK(twice.files == Files{{"k.cu", "k"}});
  CHECK(twice.doubts.empty());
  CHECK(unpack({{"k.cu", "new"}, {"old.zip", zipped({{"k.cu", "old"}})}}).doubts ==
        "'k.cu' and 'old/k.cu' may both be 'k.cu', and they differ.");
  const Unpacked appended =
      unpack({{"lab.tar", packed(".tar", {{"k.cu", "old"}, {"k.cu", "new"}})}});
  CHECK(appended.files == Files{{"k (2).cu", "new"}, {"k.cu", "old"}});
  CHECK(contains(appended.doubts, "may both be 'k.cu'"));
  CHECK(unpack({{"lab.zip", zipped({{"a/Makefile", "a"}, {"b/Makefile", "b"}})}}).doubts.empty());
}

TEST_CASE("nothing is written outside the submission") {
  const Unpacked unpacked = unpack({{"lab.tar", packed(".tar", {{"../../up.cu", "x"},
                                                                {"out", "", "../../.."},
                                                                {"own", "", "k.cu"},
                                                                {"/root.cu", "r"},
                                                                {"k.cu", "k"},
                                                                {"k.cu/below", "x"}})}});
  CHECK(unpacked.files == Files{{"k.cu", "k"}, {"own", "k"}, {"root.cu", "r"}});
  CHECK(contains(unpacked.doubts, "leads out of its folder"));
  CHECK(contains(unpacked.doubts, "'lab/out' was left out: it is a link that leads out"));
  CHECK(contains(unpacked.doubts, "'lab/k.cu/below' was left out: its name clashes"));
}

TEST_CASE("size, count and nesting are bounded") {
  const std::string large(3 << 20, '0');
  const Unpacked bomb =
      unpack({{"lab.zip", zipped({{"big", large}, {"k.cu", "k"}})}}, {.bytes = 1 << 20});
  CHECK(bomb.files == Files{{"k.cu", "k"}});
  CHECK(bomb.doubts == "'lab/big' was left out: a submission may unpack to 1 MiB.");

  const std::string stream = packed(".tar.gz", {{"big", large}});
  CHECK(
      contains(unpack({{"lab.tgz", stream}}, {.scanned_bytes = 1 << 20}).doubts, "holds too much"));

  const std::string many = zipped({{"a", ""}, {"b", ""}, {"c", ""}, {"d", ""}});
  CHECK(unpack({{"lab.zip", many}}, {.files = 3}).doubts ==
        "Only the first 3 files were unpacked.");
  CHECK(contains(unpack({{"lab.zip", many}}, {.scanned_entries = 2}).doubts, "holds too much"));

  CHECK(unpack({{"1.zip", many}, {"2.zip", many}}, {.archives = 1}).doubts ==
        "Only the first 1 archives were unpacked.");

  std::string nest = zipped({{"k.cu", "k"}});
  for (int depth = 0; depth < 2; ++depth) nest = zipped({{"in.zip", nest}});
  CHECK(unpack({{"in.zip", nest}}).files == Files{{"k.cu", "k"}});
  CHECK(
      contains(unpack({{"in.zip", zipped({{"in.zip", nest}})}}).doubts, "within 3 other archives"));
}

TEST_CASE("an entry that lies about its size is stopped at the limit") {
  const Folder scratch;
  intake::Unpacking unpacking(false, {.bytes = 1 << 20});
  size_t given = 0;
  unpacking.add({"endless"}, {.size = 1, .read = [&](std::span<char> buffer) {
                                given += buffer.size();
                                return given < (8 << 20) ? buffer.size() : 0;
                              }});
  intake::HandIn hand_in{.folder = scratch.path() / "done"};
  unpacking.finish(hand_in);
  CHECK(given < (2 << 20));
  CHECK(hand_in.doubts.size() == 1);
  CHECK(regular_files(scratch.path()).empty());
}

TEST_CASE("the answers are found under the names that students and platforms give them") {
  for (const char* name : {"Answers.YML", "answers.yaml.txt", "answers.txt", "lab/answers-1.yaml",
                           "answers (2).yml", "answers.yaml-3.txt", "Remise tardive - answers.yaml",
                           "answers-0b5c1c1e-7d0a-4c55-9d55-0123456789ab.yaml"}) {
    CAPTURE(name);
    CHECK(verdict_of(mark_files("1", {{name, right_answers()}})) == "-");
  }
}

TEST_CASE("two candidates for one file go to review, whichever is right") {
  for (const char* part : {"1", "3"}) {
    for (const Files& files :
         {Files{{"answers.yaml", right_answers()}, {"Answers.YML", wrong_answers()}},
          Files{{"answers.yaml", wrong_answers()}, {"new/answers.yaml", right_answers()}}}) {
      const result::Part marks = mark_files(part, files);
      CHECK(marks.findings.empty());
      CHECK(marks.reviews.at(0).code == "several-candidates");
      CHECK(marks.pending() == marks.max_score);
    }
  }
  Files files = files_in(source_path("reference/gpus"));
  files["block_size-1.csv"] = files["block_size.csv"] + "2048,1\n";
  const result::Part marks = mark_files("5", files);
  CHECK(marks.findings.empty());
  CHECK(marks.reviews.at(0).message ==
        "Several files could be meant, and they differ: block_size.csv, block_size-1.csv.");
}

TEST_CASE("a blank form or the same answers again are no second candidate") {
  const std::string blank = read_file(source_path("student_template/gpus/answers.yaml"));
  CHECK(verdict_of(mark_files("1", {{"answers.yaml", blank},
                                    {"answers-1.yaml", right_answers()},
                                    {"copy/answers.yaml", "# again\n" + right_answers()}})) == "-");
}

}  // TEST_SUITE("unpacking")
