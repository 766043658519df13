#include <doctest/doctest.h>

#include "course/platforms/exports.hpp"
#include "course/platforms/maximum.hpp"
#include "downloads.hpp"
#include "support/text.hpp"

TEST_SUITE("platforms") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// Out of 100. Whoever is not named is undecided.
using Scores = std::map<std::string, double>;

result::ClassResult marked(const Download& download, const Scores& scores = {}) {
  result::ClassResult marks{.assignment = "gpus", .title = "GPUs, at last", .max_score = 100};
  for (const intake::HandIn& hand_in : download.list.hand_ins) {
    result::Student& student = marks.students.emplace_back(result::Student{
        {hand_in.id, hand_in.name}, "", hand_in.fields, hand_in.id, hand_in.folder});
    if (scores.contains(hand_in.id)) student.score = scores.at(hand_in.id);
  }
  return marks;
}

struct Exported {
  Exported(const Download& download, const Scores& scores) {
    const platforms::Written written = platforms::write_for_platform(
        marked(download, scores), download.roster,
        [](const result::Student& student) { return "page of " + student.id; }, out.path());
    remarks = join(written.remarks, " ");
    CHECK(written.files.size() == regular_files(out.path()).size());
  }
  std::string operator[](const char* file) const { return read_file(out.path() / file); }
  /// Without its quotes and its byte order mark.
  std::string worksheet() const {
    return replace_all(decode_text((*this)["moodle-worksheet.csv"]), "\"", "");
  }
  Files feedback() const { return files_in(out.path() / "moodle-feedback.zip"); }

  Folder out;
  std::string remarks;
};

Files moodle_class() {
  return {{"Zoë Example_11_assignsubmission_file/k.cu", ""},
          {"Bob Example_12_assignsubmission_file/k.cu", ""},
          {"Cy Example_13_assignsubmission_file/k.cu", ""}};
}

Files canvas_class() {
  return {
      {"exampleada_101_1_k.cu", ""}, {"examplebob_102_2_k.cu", ""}, {"examplecy_103_3_k.cu", ""}};
}

}  // namespace

TEST_CASE("Moodle's worksheet gets the decided grades, and keeps every other cell") {
  const auto worksheet = [](const std::string& zoe, const std::string& cy) {
    return "\uFEFFIdentifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified "
           "(submission)\","
           "\"Online text\",\"Feedback comments\"\n"
           "\"Participant 11\",\"Zoë Example\",\"Submitted for grading - 5 mins late\"," +
           zoe +
           ",100.00,\"Monday, 2 March 2026, 9:15 AM\",\"a, \"\"b\"\"\nParticipant 12,\",\"- "
           "kept\"\n"
           "\"Participant 12\",\"Bob Example\",Submitted,55.00,100.00,-,,\n"
           "\"Participant 13\",\"Cy Example\",Submitted," +
           cy +
           ",100.00,-,,\n"
           "\"Participant 14\",\"Dee Example\",\"No submission\",,100.00,-,,\n";
  };
  const Download download(moodle_class(), true,
                          replace_all(worksheet("", "\"70.00\""), "\n", "\r\n"));
  CHECK(download.missing() == "14=Dee Example");
  CHECK(download["11"].submitted_local == "2026-03-02 09:15");
  CHECK(download["11"].flagged_late);
  CHECK(!download["12"].flagged_late);
  const Exported exported(download, {{"11", 92.5}, {"13", 0}});
  CHECK(exported["moodle-worksheet.csv"] == worksheet("92.50", "0.00"));
  CHECK(exported.feedback() ==
        Files{{"Zoë Example_11_assignsubmission_file/feedback.html", "page of 11"},
              {"Cy Example_13_assignsubmission_file/feedback.html", "page of 13"}});
  CHECK(exported.remarks == "Left out of the files for Moodle until their marks are decided: 12.");
}

TEST_CASE("a worksheet in another language, with a decimal comma and its own maximum") {
  for (const std::string heading : {"ID,Vollst\xE4ndiger Name,Status,Bewertung,Bestwertung,x\n",
                                    "Kennzahl,Nimi,Tila,Arvosana,Maksimi,x\n"}) {
    const auto worksheet = [&](const std::string& grade) {
      return join({heading + "Teilnehmer/in11,Zo\xEB Example,-", grade, "\"10,00\",Ja\n"}, ",");
    };
    const Exported exported(Download(moodle_class(), true, worksheet("")),
                            {{"11", 92.55}, {"12", 1}});
    CHECK(exported["moodle-worksheet.csv"].ends_with(
        "\nTeilnehmer/in11,\"Zoë Example\",-,\"9,26\",\"10,00\",Ja\n"));
    CHECK(contains(exported.remarks, "scaled from 100 to its maximum of 10"));
    CHECK(contains(exported.remarks, "their ids there are not known: 12, 13."));
  }
}

TEST_CASE("the worksheet is filled for folders that were renamed") {
  const std::string heading = "Identifier,Full name,Grade,Maximum Grade\n";
  const Download download(
      {{"Ada Example_11_/k.cu", ""}, {"example-bob/k.cu", ""}}, true,
      heading + "Participant 11,Ada Example,,100\nParticipant 12,Bob Example,,100\n");
  const Exported exported(download, {{"Ada Example_11_", 1}, {"example-bob", 2}});
  CHECK(exported.worksheet() ==
        heading + "Participant 11,Ada Example,1.00,100\nParticipant 12,Bob Example,2.00,100\n");
  CHECK(exported.feedback().at("Bob Example_12_assignsubmission_file_/feedback.html") ==
        "page of example-bob");
}

TEST_CASE("a worksheet with a scale is not filled with points") {
  const Exported exported(
      Download(moodle_class(), true,
               "Identifier,Full name,Grade,Scale\nParticipant 11,Zoë,,\"no\nyes\"\n"),
      {{"11", 50}});
  CHECK(!fs::exists(exported.out.path() / "moodle-worksheet.csv"));
  CHECK(contains(exported.remarks, "was not filled in"));
}

TEST_CASE("a Moodle team's mark goes to its members, not to whoever has the group's number") {
  const auto worksheet = [](const std::string& red) {
    return "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Ada Example,Red_1," +
           red + ",100.00\nParticipant 2,Bob Example,Red_1," + red +
           ",100.00\nParticipant 3,Cy Example,Blue,,100.00\nParticipant 4,Dee "
           "Example,Blue,,100.00\n";
  };
  const Download download(
      {{"Red 1_3_assignsubmission_file/k.cu", ""}, {"Gone_4_assignsubmission_file/k.cu", ""}}, true,
      worksheet(""));
  CHECK(download.missing() == "3=Cy Example; 4=Dee Example");
  const Exported exported(download, {{"3", 80}, {"4", 10}});
  CHECK(exported.worksheet() == worksheet("80.00"));
  CHECK(exported.feedback() == Files{{"Red 1_3_assignsubmission_file/feedback.html", "page of 3"},
                                     {"Gone_4_assignsubmission_file/feedback.html", "page of 4"}});

  const Download older({{"Red 1-Ada Example_1_assignsubmission_file_/k.cu", "k"},
                        {"Red 1-Bob Example_2_assignsubmission_file_/k.cu", "k"}},
                       true, worksheet(""));
  CHECK(Exported(older, {{"1", 80}, {"2", 80}}).worksheet() == worksheet("80.00"));
  const Folder out;
  platforms::write_for_similarity(marked(older), "", out.path());
  CHECK(regular_files(out.path() / "joined") == std::vector<fs::path>{"1.cpp"});
}

TEST_CASE("feedback goes back in each layout's folders, and never under a guessed number") {
  const Download flat({{"Ada_1_assignsubmission_file_k.cu", ""},
                       {"Bob_2_assignsubmission_onlinetext_/onlinetext.html", ""},
                       {"Default group_assignsubmission_file/k.cu", ""}});
  const Exported exported(flat, {{"1", 1}, {"2", 2}, {"Default group", 3}});
  CHECK(exported.feedback() ==
        Files{{"Ada_1_assignsubmission_file_/feedback.html", "page of 1"},
              {"Bob_2_assignsubmission_onlinetext_/feedback.html", "page of 2"}});
  CHECK(contains(exported.remarks, "upload their pages by hand: Default group."));

  // As the first release kept a team, after it took the group's number for a participant's.
  const std::string worksheet =
      "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Ada,Blue,,100\n";
  Download kept({{"Red_1_assignsubmission_file/k.cu", ""}}, true, worksheet);
  kept.list.hand_ins[0].fields = {{"moodle", "1"}};
  const Exported older(kept, {{"1", 80}});
  CHECK(older.worksheet() == worksheet);
  CHECK_FALSE(fs::exists(older.out.path() / "moodle-feedback.zip"));
}

TEST_CASE("a maximum in any notation, or none where it may be read in two ways") {
  for (const char* text : {"1,500.00", "1.500,00", "1 500,00", "1'500.00", "1500,00"})
    CHECK(platforms::plain_maximum(text, 100) == "1500.00");
  for (const char* text : {"1,500", "1.500", "1 500", "1500"})
    CHECK(platforms::plain_maximum(text, 100) == "1500");
  CHECK(platforms::plain_maximum("100,000", 70) == "100.000");
  CHECK(platforms::plain_maximum("1.5", 70) == "1.5");
  CHECK(platforms::plain_maximum("1,000", 1000) == "1000");
  for (const char* text : {"1,000", "", "-5", "ten", "1.2.3"})
    CHECK(platforms::plain_maximum(text, 100).empty());
  const Exported unclear(Download(canvas_class(), true,
                                  "Student,ID,Section,Lab (4)\nPunkte,,,\"1,000\"\nAda,101,S,\n"),
                         {{"101", 1}});
  CHECK(contains(unclear.remarks, "canvas.csv was not written: the maximum '1,000'"));
}

TEST_CASE("Canvas's CSV has the assignment's column, and no row for an undecided mark") {
  const Download download(canvas_class(), true,
                          "student,id,SIS User ID,SIS Login ID,Section,Lab 2 (40),\"GPUs, at last "
                          "(41)\",Current Score\n"
                          ",,,,,Manual Posting,,\n"
                          "    Points Possible,,,,,10.00,20.00,(read only)\n"
                          "\"Example, Ada\",101,s1,ada,Sec 1,9.00,,90\n"
                          "\"Example, Bob\",102,s2,bob,Sec 1,9.00,,90\n"
                          "\"=HYPERLINK(\"\"x\"\")\",103,s3,cy,Sec 1,9.00,,90\n"
                          "\"Example, Dee\",104,s4,dee,Sec 1,9.00,,90\n"
                          "\"Student, Test\",105,,x,Sec 1,,,\n");
  CHECK(download.missing() == "104=Example, Dee");
  CHECK(Exported(download, {{"101", 87.5}, {"103", 0}})["canvas.csv"] ==
        "Student,ID,SIS User ID,SIS Login ID,Section,\"GPUs, at last (41)\"\n"
        "\"Example, Ada\",101,s1,ada,Sec 1,17.50\n"
        "\"'=HYPERLINK(\"\"x\"\")\",103,s3,cy,Sec 1,0.00\n");
}

TEST_CASE("Canvas's CSV from the download alone, or with its list of groups") {
  const std::string heading = "Student,ID,SIS User ID,SIS Login ID,Section,\"GPUs, at last\"\n";
  CHECK(Exported(Download(canvas_class()), {{"102", 100}})["canvas.csv"] ==
        heading + "examplebob,102,,,,100.00\n");
  const Download named(canvas_class(), true, "id,name\n101,Points Possible\n");
  CHECK(Exported(named, {{"101", 1}})["canvas.csv"] == heading + "points possible,101,,,,1.00\n");
  const Download teams(
      {{"redteam_101_1_k.cu", ""}}, true,
      "name,canvas_user_id,user_id,group_name\nAda,101,s1,Red Team\nBob,102,s2,Red Team\n");
  CHECK(Exported(teams, {{"101", 5}})["canvas.csv"] ==
        heading + "Red Team,101,,,,5.00\nRed Team,102,,,,5.00\n");
}

TEST_CASE("someone with two submissions gets neither mark") {
  const Download download(
      {{"Ada Old_1_assignsubmission_file/k.cu", ""}, {"Ada New_1_assignsubmission_file/k.cu", ""}});
  const Exported exported(download, {{"1", 10}, {"1~2", 20}});
  CHECK(regular_files(exported.out.path()).empty());
  CHECK(contains(exported.remarks, "since they have several submissions: 1."));
}

TEST_CASE("the folder for the similarity tools holds plain C++, and nothing stale") {
  const Download download(
      {{"a b/src/k.cu", "__global__ void k();\r\nvoid f() { k<<<g<A<B>>>(), 2>>>(); }"},
       {"a b/k.cuh", "int x;\n"},
       {"a b/answers.yaml", ""},
       {"=cy/k.cu", "int y;\n"},
       {"dee/answers.yaml", ""}});
  const Folder starter(Files{{"k.cu", "int z;\n"}});
  const Folder out(Files{{"submissions/gone/k_cu.cpp", ""}});
  platforms::write_for_similarity(marked(download), starter.path(), out.path());
  const std::string kernel = " void k();\nvoid f() { k(  g<A<B>>>(), 2  )(); }\n";
  CHECK(files_in(out.path()) ==
        Files{{"submissions/a_b/src_k_cu.cpp", kernel},
              {"submissions/a_b/k_cuh.cpp", "int x;\n"},
              {"submissions/_cy/k_cu.cpp", "int y;\n"},
              {"joined/a_b.cpp", "int x;\n" + kernel},
              {"joined/_cy.cpp", "int y;\n"},
              {"base/k_cu.cpp", "int z;\n"},
              {"base.cpp", "int z;\n"},
              {"info.csv", "filename,full_name\njoined/_cy.cpp,'=cy\njoined/a_b.cpp,a b\n"}});
}

}  // TEST_SUITE("platforms")
