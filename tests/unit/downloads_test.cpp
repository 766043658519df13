#include "downloads.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>

#include "submission/submission.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

TEST_SUITE("downloads") {

using namespace warpmark;
using namespace warpmark::test;
using intake::Platform;

namespace {

/// Whether it comes as it was downloaded or unpacked by hand must not matter.
template <class Check>
void both_ways(const Files& files, Check check) {
  for (const bool as_zip : {true, false}) {
    CAPTURE(as_zip);
    check(Download(files, as_zip));
  }
}

std::string refusal_of(const fs::path& download) {
  try {
    intake::open_class(download, Folder().path());
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("one folder or archive a student, in any number of wrappers") {
  for (const std::string wrapper : {"", "export/", "/home/marker/lab 3/"}) {
    CAPTURE(wrapper);
    const Download download({{wrapper + "ada/answers.yaml", "a"},
                             {wrapper + "bob/lab/src/k.cu", "b"},
                             {wrapper + "bob/lab/Makefile", "m"},
                             {wrapper + "cy.tar.gz", packed(".tar.gz", {{"./k.cu", "c"}})},
                             {wrapper + "notes.txt", "n"},
                             {"__MACOSX/ada/._answers.yaml", "x"}});
    CHECK(download.list.platform == Platform::Folders);
    CHECK(download.students() == "ada=ada; bob=bob; cy=cy");
    CHECK(download.files_of("bob") == Files{{"Makefile", "m"}, {"src/k.cu", "b"}});
    CHECK(download["bob"].notes ==
          std::vector<std::string>{"The work was found in the folder 'lab'."});
    CHECK(download.files_of("cy") == Files{{"k.cu", "c"}});
    CHECK(contains(download.remarks(), "notes.txt"));
  }
}

TEST_CASE("a class of one is not taken for a wrapper") {
  for (const Files& files : {Files{{"ada/answers.yaml", "a"}, {"ada/a/x", ""}, {"ada/b/x", ""}},
                             Files{{"ada/lab/answers.yaml", "a"}},
                             Files{{"ada/part1/a.cu", "a"}, {"ada/part2/b.cu", "b"}}})
    both_ways(files, [](const Download& download) { CHECK(download.students() == "ada=ada"); });
}

TEST_CASE("a folder with one archive in it is that download, or else one student") {
  CHECK(Download({{"lab.zip", zipped({{"Ada_1_assignsubmission_file/k.cu", ""}})}}, false)
            .students() == "1=Ada");
  CHECK(Download({{"ada.zip", zipped({{"a/k.cu", ""}, {"b/l.cu", ""}})}}, false).students() ==
        "ada=ada");
}

TEST_CASE("folders that only resemble a platform's keep their names") {
  CHECK(Download({{"GPU_lab_group_1/a.cu", ""}, {"GPU_lab_group_2/a.cu", ""}}).list.platform ==
        Platform::Folders);
  CHECK(Download({{"submission_1/a.cu", ""}, {"Team 2/a.cu", ""}}).students() ==
        "Team 2=Team 2; submission_1=submission_1");
  const std::string work = zipped({{"a.cu", ""}});
  CHECK(
      Download({{"lab_1_2026_ada.zip", work}, {"lab_1_2026_bob.zip", work}}).list.hand_ins.size() ==
      2);
}

TEST_CASE("what is no class is refused with the reason") {
  const Folder folder(
      {{"one/answers.yaml", ""},
       {"one/src/k.cu", ""},
       {"none/readme.txt", ""},
       {"text.zip", "no archive at all"},
       {"cut.zip", zipped({{"ada/a", std::string(999, 'a')}, {"bob/b", "b"}}).substr(0, 60)}});
  CHECK(contains(refusal_of(folder.path() / "one"), "looks like one submission"));
  CHECK(contains(refusal_of(folder.path() / "none"), "holds no submissions"));
  CHECK(contains(refusal_of(folder.path() / "text.zip"), "it is no archive"));
  CHECK(contains(refusal_of(folder.path() / "cut.zip"), "Download it again"));
  CHECK(contains(refusal_of(folder.path() / "absent"), "no such file or folder"));
}

TEST_CASE("git checkouts are marked where they lie, and the roster may lie among them") {
  const Folder folder({{"lab-ada/.git/HEAD", ""},
                       {"lab-ada/k.cu", "a"},
                       {"lab-bob/.git/HEAD", ""},
                       {"lab-cy.git/HEAD", ""},
                       {"lab-cy.git/packed-refs", ""},

                       {"roster.csv", "github_username,name\nada,Ada Example\ndee,Dee Example\n"}});
  const intake::ClassList list =
      intake::open_class(folder.path() / "", Folder().path(), folder.path() / "roster.csv");
  REQUIRE(list.hand_ins.size() == 3);
  CHECK(list.hand_ins[0].folder == folder.path() / "lab-ada");
  CHECK(list.hand_ins[0].name == "Ada Example");
  CHECK(list.hand_ins[0].doubts.empty());
  CHECK(contains(list.hand_ins[1].doubts.at(0), "no files checked out"));
  CHECK(contains(list.hand_ins[2].doubts.at(0), "no files checked out"));
  CHECK(list.missing.at(0).id == "dee");
  CHECK(!contains(join(list.remarks, ""), "roster.csv"));
}

TEST_CASE("Moodle, in each of its layouts") {
  for (const std::string joint : {"/", "_/", "_"}) {
    CAPTURE(joint);
    both_ways(
        {{"Ada Example_12_assignsubmission_file" + joint + "block_size.csv", "a"},
         {"Ada Example_12_assignsubmission_onlinetext" + joint + "onlinetext.html", "t"},
         {"李 例_7_assignsubmission_file" + joint + "lab.zip", zipped({{"lab/k.cu", "k"}})},
         {"Cy Example_30_assignsubmission_onlinetext" + joint + "onlinetext.html", "t"},
         {"late-dee/k.cu", "d"}},
        [](const Download& download) {
          CHECK(download.list.platform == Platform::Moodle);
          CHECK(download.students() == "12=Ada Example; 30=Cy Example; 7=李 例; late-dee=late-dee");
          CHECK(download.files_of("12") ==
                Files{{"block_size.csv", "a"}, {"onlinetext.html", "t"}});
          CHECK(download.doubts_of("12").empty());
          CHECK(download.files_of("7") == Files{{"k.cu", "k"}});
          CHECK(contains(download.doubts_of("30"), "only a text or a link"));
        });
  }
}

TEST_CASE("Canvas: late, anonymous, and with the suffixes of a second upload") {
  both_ways(
      {{"exampleada_101_5001_answers-1.yaml", "y"},
       {"exampleada_101_5002_util-2.h", "h"},
       {"exampleada_101_5003_my_main-1.cu", "#include \"util.h\"\nint n = util-2;"},
       {"exampleada_101_5004_Makefile-1", "all: part-1.o"},
       {"exampleada_101_5005_part-1.cu", "p"},
       {"éxamplebob_LATE_102_5006_lab.tar-1.gz", packed(".tar.gz", {{"k-1.cu", "k"}})},
       {"examplecy_103_link.html", "l"},
       {"exampledee_104_5007_k.cu", "old"},
       {"exampledee_104_5008_k-1.cu", "new"},
       {"exampleeve_105_5009_k.cu", "same"},
       {"exampleeve_105_5010_k-1.cu", "same"},
       {"LATE_anon_aB3x9_5011_k.cu", "k"}},
      [](const Download& download) {
        CHECK(download.list.platform == Platform::Canvas);
        CHECK(download.students() ==
              "101=exampleada; 102=éxamplebob; 103=examplecy; 104=exampledee; 105=exampleeve; "
              "anon_aB3x9=anon_aB3x9");
        CHECK(regular_files(download["101"].folder) ==
              std::vector<fs::path>{"Makefile", "answers-1.yaml", "my_main.cu", "part-1.cu",
                                    "util.h"});
        CHECK(download.doubts_of("101").empty());
        CHECK(!download["101"].flagged_late);
        CHECK(download["102"].flagged_late);
        CHECK(download.files_of("102") == Files{{"k-1.cu", "k"}});
        CHECK(contains(download.doubts_of("103"), "only a text or a link"));
        CHECK(download.doubts_of("104") ==
              "'k-1.cu' and 'k.cu' may both be 'k.cu', and they differ.");
        CHECK(download.files_of("105") == Files{{"k.cu", "same"}});
        CHECK(download["anon_aB3x9"].flagged_late);
      });
}

TEST_CASE("ILIAS, with late files and teams") {
  both_ways(
      {{"Lab 3/Lab 3.xlsx", ""},
       {"Lab 3/Abgaben/Example_Ada_ab12_501/Verspaetete Abgabe - k.cu", "a"},
       {"Lab 3/Abgaben/von_Example_Bob_b_e_502/k.cu", "b"},
       {"Lab 3/Abgaben/von_Example_Bob_b_e_502/k (2).cu", "c"},
       {"Lab 3/Abgaben/Team 9/Example_Cy_cy_503/k.cu", "k"},
       {"Lab 3/Abgaben/Team 9/Example_Dee_dee_504/answers.yaml", "y"}},
      [](const Download& download) {
        CHECK(download.list.platform == Platform::Ilias);
        CHECK(download.students() == "501=Ada Example; 502=von Example Bob b e; Team 9=Team 9");
        CHECK(download["501"].flagged_late);
        CHECK(download.files_of("501") == Files{{"k.cu", "a"}});
        CHECK(contains(download.doubts_of("502"), "may both be 'k.cu'"));
        CHECK(download.files_of("Team 9") == Files{{"answers.yaml", "y"}, {"k.cu", "k"}});
        REQUIRE(download["Team 9"].members.size() == 2);
        CHECK(download["Team 9"].members[1].name == "Dee Example");
      });
}

TEST_CASE("Gradescope's export, where one bad record spoils no other") {
  const std::string metadata = R"(---
submission_9001:
  :submitters:
  - :name: Ada Example
    :sid: '00123'
    :email: ada@example.edu
  :created_at: &1 2026-03-01 09:15:00.123456000 Z
  :results:
    output: "not: [closed
  :history:
  - :created_at: 2026-02-01 09:15:00.000000000 Z
submission_9002:
  :submitters:
  - :name: !binary |-
      Wm/DqyBFeGFtcGxl
    :sid: 77
  - :name: Bob Example
    :sid:
    :email: bob@example.edu
  :created_at: 2026-03-01 03:15:00.000000000 -06:00
submission_9003:
  :submitters: [
)";
  both_ways({{"assignment_5_export/submission_metadata.yml", metadata},
             {"assignment_5_export/submission_9001/k.cu", "a"},
             {"assignment_5_export/submission_9002/k.cu", "b"},
             {"assignment_5_export/submission_9003/k.cu", "c"}},
            [](const Download& download) {
              CHECK(download.list.platform == Platform::Gradescope);
              CHECK(download.students() ==
                    "00123=Ada Example; 77+bob@example.edu=Zoë Example, Bob Example; "
                    "submission_9003=submission_9003");
              CHECK(download["00123"].submitted_at == 1772356500);
              CHECK(download["77+bob@example.edu"].submitted_at == 1772356500);
              CHECK(download.files_of("submission_9003") == Files{{"k.cu", "c"}});
              CHECK(download.remarks() ==
                    "submission_metadata.yml does not say whose submission_9003 is.");
            });
}

TEST_CASE("names in any script and encoding come out composed") {
  const Download download({{"Zoe\u0308/Lo\u0308sung.cu", "nfd"},
                           {"J\x81rgen/gr\x94\xE1"
                            "e.cu",
                            "cp437"},
                           {"مثال/пример.cu", "utf8"},
                           {"win\\lab\\k.cu", "backslashes"}});
  CHECK(download.students() == "Jürgen=Jürgen; Zoë=Zoë; win=win; مثال=مثال");
  CHECK(download.files_of("Zoë") == Files{{"Lösung.cu", "nfd"}});
  CHECK(download.files_of("Jürgen") == Files{{"größe.cu", "cp437"}});
  CHECK(download.files_of("win") == Files{{"k.cu", "backslashes"}});
}

TEST_CASE("ids are unique, and safe as file names") {
  const std::string stem(230, 'x');
  const Download download({{"a\nb/k.cu", "1"},
                           {"a b/k.cu", "2"},
                           {"a b~2/k.cu", "3"},
                           {"\x1B[31m/k.cu", "4"},
                           {stem + "1/k.cu", "5"},
                           {stem + "2/k.cu", "6"}});
  REQUIRE(download.list.hand_ins.size() == 6);
  CHECK(download.files_of("a b") == Files{{"k.cu", "2"}});
  CHECK(download.files_of("a b~2") == Files{{"k.cu", "3"}});
  CHECK(download.files_of("a b~3") == Files{{"k.cu", "1"}});
  CHECK(download.files_of("\uFFFD[31m") == Files{{"k.cu", "4"}});
  CHECK(download.files_of(stem.substr(30) + " …~2") == Files{{"k.cu", "6"}});
}

TEST_CASE("a second call leaves what is unchanged untouched, and replaces the rest") {
  const Folder folder({{"1.zip", zipped({{"ada/k.cu", "a"}, {"bob/old.cu", "b"}})},
                       {"2.zip", zipped({{"ada/k.cu", "a"}, {"bob/new.cu", "b"}})}});
  const fs::path workspace = folder.path() / "unpacked";
  intake::open_class(folder.path() / "1.zip", workspace);
  fs::create_hard_link(workspace / "ada/k.cu", folder.path() / "held");
  write_file(workspace / ".unpacking/0/left-by-a-killed-run.cu", "");
  intake::open_class(folder.path() / "2.zip", workspace);
  CHECK(files_in(workspace) == Files{{"ada/k.cu", "a"}, {"bob/new.cu", "b"}});
  CHECK(fs::equivalent(workspace / "ada/k.cu", folder.path() / "held"));
}

TEST_CASE("large submissions whose entries are mixed all come out whole") {
  const std::string large(33 << 20, 'x');
  const Folder folder(Files{{"class.zip", packed(".zip", {{"ada/1", "a"},
                                                          {"bob/1", "b"},
                                                          {"cy/1", "c"},
                                                          {"ada/2", large},
                                                          {"bob/2", large},
                                                          {"cy/2", "d"}})}});
  intake::open_class(folder.path() / "class.zip", folder.path() / "unpacked");
  CHECK(regular_files(folder.path() / "unpacked").size() == 6);
  CHECK(fs::file_size(folder.path() / "unpacked/bob/2") == large.size());
}

TEST_CASE("a broken or hostile submission gets a doubt, and the others are whole") {
  const Folder folder;
  std::string bytes = packed(".zip", {{"ada/../bob/k.cu", "forged"},
                                      {"bob/k.cu", "b"},
                                      {"cy/link", "", folder.string()},
                                      {"cy/link/planted", "x"},
                                      {"dee/lab.zip", "no archive"},
                                      {"eve/" + std::string(300, 'n') + ".cu", "e"},
                                      {"fay/corrupt.cu", std::string(5000, 'f')},
                                      {"gus/k.cu", "g"},
                                      {"../planted", "x"}});
  bytes.replace(bytes.find("fay/corrupt.cu") + 50, 8, "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF");
  write_file(folder.path() / "class.zip", bytes);
  const intake::ClassList list =
      intake::open_class(folder.path() / "class.zip", folder.path() / "unpacked");
  std::string doubted;
  for (const intake::HandIn& hand_in : list.hand_ins) {
    if (!hand_in.doubts.empty()) doubted += hand_in.id + " ";
    CHECK_NOTHROW(submission::open_folder(hand_in.folder));
  }
  CHECK(doubted == "ada cy dee eve fay ");
  fs::remove(folder.path() / "class.zip");
  CHECK(files_in(folder.path()) == Files{{"unpacked/bob/k.cu", "b"},
                                         {"unpacked/cy/planted", "x"},
                                         {"unpacked/gus/k.cu", "g"}});
  CHECK(list.remarks == std::vector<std::string>{"Passed over, as no student's: ../planted."});
}

TEST_CASE("a name that is not the UTF-8 it claims to be stops no one") {
  std::string bytes = zipped({{"ada/k.cu", "a"}, {"bob/k.cu", "b"}, {"bob/\xFF.cu", "x"}});
  constexpr char kUtf8Flag = 0x08;
  bytes[bytes.rfind("PK\3\4") + 7] |= kUtf8Flag;
  const Folder folder(Files{{"class.zip", bytes}});
  const intake::ClassList list =
      intake::open_class(folder.path() / "class.zip", folder.path() / "unpacked");
  CHECK(list.hand_ins.at(0).doubts.empty());
  CHECK(contains(list.hand_ins.at(1).doubts.at(0), "a broken name"));
}

TEST_CASE("links that lead out, and pipes, are neither followed nor opened") {
  const Folder folder({{"secret", "key"}, {"class/ada/k.cu", "a"}, {"class/bob/k.cu", "b"}});
  fs::create_symlink(folder.path() / "secret", folder.path() / "class/ada/answers.yaml");
  REQUIRE(mkfifo((folder.path() / "class/bob/answers.yaml").c_str(), 0600) == 0);
  const intake::ClassList list =
      intake::open_class(folder.path() / "class", folder.path() / "unpacked");
  CHECK(list.hand_ins.at(0).doubts.at(0) ==
        "'answers.yaml' was left out: it is a link that leads out of the submission.");
  CHECK(list.hand_ins.at(1).doubts.size() == 1);
  CHECK(files_in(folder.path() / "unpacked") == Files{{"ada/k.cu", "a"}, {"bob/k.cu", "b"}});
}

}  // TEST_SUITE("downloads")
