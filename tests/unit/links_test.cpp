#include <doctest/doctest.h>

#include "archives.hpp"
#include "course/intake/class_list.hpp"
#include "submission/submission.hpp"
#include "support/text.hpp"

TEST_SUITE("links") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const Files kOwn{{"k.cu", "k"}, {"v2/a.h", "a"}, {"v2/sub/b.h", "b"}};

const Files kLinks{{"direct", "k.cu"},       {"chain", "direct"},
                   {"latest", "v2"},         {"through", "latest/sub/../a.h"},
                   {"v2/sub/up", "../.."},   {"v2/here", "."},
                   {"ping", "pong"},         {"pong", "ping"},
                   {"gone", "nothing"},      {"out", "../bob/k.cu"},
                   {"over", "v2/sub/up/.."}, {"system", "/etc/passwd"}};

const Files kFollowed{{"k.cu", "k"},       {"v2/a.h", "a"},        {"v2/sub/b.h", "b"},
                      {"direct", "k"},     {"chain", "k"},         {"through", "a"},
                      {"latest/a.h", "a"}, {"latest/sub/b.h", "b"}};

/// A class of two in a folder, in which ada has the links.
struct LinkedClass : Folder {
  LinkedClass() : Folder(Files{{"class/bob/k.cu", "bob's"}}) {
    for (const auto& [name, content] : kOwn) write_file(ada() / name, content);
    for (const auto& [name, target] : kLinks) fs::create_symlink(target, ada() / name);
  }
  fs::path ada() const { return path() / "class/ada"; }
  intake::HandIn open(const std::string& download) const {
    return intake::open_class(path() / download, path() / "unpacked").hand_ins.at(0);
  }
};

void expect_followed(const intake::HandIn& hand_in) {
  CHECK(files_in(hand_in.folder) == kFollowed);
  CHECK(hand_in.doubts.size() == 3);
  for (const std::string& doubt : hand_in.doubts) CHECK(contains(doubt, "leads out"));
}

}  // namespace

TEST_CASE("in a submission's folder, links are followed as far as they stay within") {
  const LinkedClass course;
  const submission::Submission submission = submission::open_folder(course.ada());
  Files found;
  for (const fs::path& file : submission.files) found[file] = submission.read(file);
  CHECK(found == kFollowed);
  CHECK(submission.outward_links == std::vector<fs::path>{"out", "over", "system"});
}

TEST_CASE("in a download, a folder's links and an archive's give the same files") {
  const LinkedClass course;
  expect_followed(course.open("class"));
  std::vector<Packed> entries{{"bob/k.cu", "bob's"}};
  for (const auto& [name, target] : kLinks) entries.push_back({"ada/" + name, "", target});
  for (const auto& [name, content] : kOwn) entries.push_back({"ada/" + name, content});
  for (const std::string ending : {".zip", ".tar"}) {
    write_file(course.path() / ("class" + ending), packed(ending, entries));
    expect_followed(course.open("class" + ending));
  }
}

TEST_CASE("absolute links into the submission, and a tar's hard links, are followed") {
  const Folder folder({{"class/ada/src/k.cu", "k"}, {"class/bob/src/k.cu", "k"}});
  fs::create_symlink(folder.path() / "class/ada/src/k.cu", folder.path() / "class/ada/twin");
  fs::create_hard_link(folder.path() / "class/bob/src/k.cu", folder.path() / "class/bob/twin");
  REQUIRE(shell("cd " + shell_word((folder.path() / "class").string()) +
                " && tar cf bob.tar bob && rm -r bob")
              .status == 0);
  const intake::ClassList list =
      intake::open_class(folder.path() / "class", folder.path() / "unpacked");
  REQUIRE(list.hand_ins.size() == 2);
  for (const intake::HandIn& hand_in : list.hand_ins)
    CHECK(files_in(hand_in.folder) == Files{{"src/k.cu", "k"}, {"twin", "k"}});
}

TEST_CASE("answers behind a link are marked if it stays within, and wait unread if it leads out") {
  const Folder folder(Files{{".store/object", reference_file("answers.yaml")}});
  fs::create_symlink(".store/object", folder.path() / "answers.yaml");
  CHECK(verdict_of(mark_part("1", folder.path())) == "-");
  const Folder cheat;
  fs::create_symlink(source_path("reference/gpus/answers.yaml"), cheat.path() / "answers.yaml");
  const result::Part marks = mark_part("1", cheat.path());
  CHECK(verdict_of(marks) == "- review:answers-elsewhere");
  CHECK(marks.score() == 0);
}

}  // TEST_SUITE("links")
