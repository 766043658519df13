#include <doctest/doctest.h>
#include <fmt/format.h>

#include "course/intake/roster.hpp"
#include "downloads.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

TEST_SUITE("enrolment") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

Files named(const std::vector<std::string>& names) {
  Files files;
  for (const std::string& name : names) files[name] = name;
  return files;
}

Files moodle_folders(std::vector<std::string> names) {
  for (std::string& name : names) name += "_assignsubmission_file/k.cu";
  return named(names);
}

/// For each submission, the ids that get its mark on the platform.
std::string recipients(const intake::ClassList& list) {
  std::vector<std::string> all;
  all.reserve(list.hand_ins.size());
  for (const intake::HandIn& hand_in : list.hand_ins)
    all.push_back(hand_in.id + ">" + hand_in.fields.at(name_of(list.platform)));
  return join(all, "; ");
}

std::string facts_of(const intake::ClassList& list) {
  std::string text;
  for (const intake::HandIn& hand_in : list.hand_ins) {
    text += fmt::format("{} {} {} {} {}\n", hand_in.id, hand_in.name, hand_in.submitted_local,
                        hand_in.submitted_at.value_or(0), hand_in.flagged_late);
    for (const intake::Person& member : hand_in.members)
      text += fmt::format("  {} {} {}\n", member.id, member.name, member.email);
    for (const auto& [name, value] : hand_in.fields) text += fmt::format("  {}: {}\n", name, value);
  }
  for (const intake::Person& person : list.missing) text += "missing " + person.id;
  return text;
}

}  // namespace

TEST_CASE("Canvas's names with numbers at the end of the name, or at the start of the file") {
  const auto students = [](const std::vector<std::string>& names, const std::string& roster = "") {
    return Download(named(names), true, roster).students();
  };
  CHECK(students({"group_1_101_5001_k.cu", "group_2_LATE_102_5002_k.cu",
                  "group_3_103_5003_k.cu"}) == "101=group_1; 102=group_2; 103=group_3");
  CHECK(students({"group_1_101_5001_k.cu"}) == "101=group_1");
  CHECK(students({"group_07_101_5001_2_k.cu", "g_2_102_text.html", "7_103_5003_k.cu"}) ==
        "101=group_07; 102=g_2; 103=7");
  CHECK(students({"ada_101_5001_1_k.cu"}) == "101=ada");
  CHECK(students({"ada_11_901_2026_03_02_k.cu", "bob_12_902_k.cu"}) == "11=ada; 12=bob");
  CHECK(students({"ada_101_5001_7654321_k.cu", "bob_102_5002_7654322_k.cu"}) == "101=ada; 102=bob");
  CHECK(students({"red_2026_4101_95001_k.cu", "blue_2026_4102_95002_k.cu"}) ==
        "4101=red_2026; 4102=blue_2026");
  CHECK(students({"room_204_1001_5001_k.cu", "room_204_1001_5002_k.h"}) == "1001=room_204");
  CHECK(students({"room_204_1001_5001_k.cu"}, "id,name\n1001,Ada\n") == "1001=Ada");
  const std::string work = zipped({{"k.cu", "k"}});
  const Download archives({{"group_1_101_5001_a.zip", work}, {"group_2_102_5002_a.zip", work}});
  CHECK(archives.files_of("102") == Files{{"k.cu", "k"}});
  CHECK(Download(named({"group_1_101_5001_2_k.cu"})).files_of("101").contains("2_k.cu"));
}

TEST_CASE("groups whose names Moodle changes, or that differ only in signs, stay apart") {
  const Download download(
      moodle_folders({"Ramp;D_2", "RD_3", "C++_4", "C#_5", "🚀_6", "AB lt;3_1"}), true,
      "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,A,R&D,,100\n"
      "Participant 2,B,RD,,100\nParticipant 3,C,C++,,100\nParticipant 4,D,C#,,100\n"
      "Participant 5,E,🚀,,100\nParticipant 6,F,A/B <3,,100\nParticipant 7,G,🐢,,100\n");
  CHECK(recipients(download.list) == "1>6; 2>1; 3>2; 4>3; 5>4; 6>5");
  CHECK(download.missing() == "7=G");
  const Download canvas(named({"group11_101_5001_k.cu"}), true,
                        "canvas_user_id,group_name\n101,Group 1-1\n102,Group 1-1\n103,Group 11\n");
  CHECK(recipients(canvas.list) == "101>101 102");
}

TEST_CASE("the groups' column is found by its place, whatever else the worksheet has") {
  struct Shape {
    const char* identity;
    const char* dates;
    const char* marker;
    const char* workflow;
  };
  for (const Shape& shape :
       {Shape{"N{0},", "", "", ""}, Shape{"", "", "", ""},
        Shape{"N{0},{0}@x.edu,Physik,", "", "", ""}, Shape{"N{0},", ",3.3.2026 20:00,,", "", ""},
        Shape{"N{0},", "", "", "Kesken,"}, Shape{"N{0},", "", "Ope,", "Kesken,"}}) {
    for (const bool has_teams : {true, false}) {
      std::string rows;
      for (const int id : {1, 2, 3}) {
        const std::string team = id < 3 ? "Red," : "Blue,";
        rows += fmt::format("Osallistuja {},{}Palautettu{},{}{}{},100,{}Kyllä,2.3.2026 9:1{},-\n",
                            id, fmt::format(fmt::runtime(shape.identity), id),
                            *shape.workflow ? " - Kesken" : "", shape.dates, has_teams ? team : "",
                            shape.marker, shape.workflow, has_teams ? id / 3 : id);
      }
      std::string roster = "Tunniste";
      for (size_t i = 1; i < split(split(rows, '\n')[0], ',').size(); ++i) roster += ",Sarake";
      roster += "\n" + rows;
      CAPTURE(roster);
      const Download download(moodle_folders(has_teams ? std::vector<std::string>{"Blue_1", "Red_3"}
                                                       : std::vector<std::string>{"N1_1", "N3_3"}),
                              true, roster);
      CHECK(recipients(download.list) == (has_teams ? "1>3; 3>1 2" : "1>1; 3>3"));
      CHECK(download["1"].submitted_local == "2026-03-02 09:11");
    }
  }
}

TEST_CASE("a group's number is never taken for a participant's") {
  const Files files = moodle_folders({"Red_1", "Blue_2"});
  CHECK(recipients(Download(files, true,
                            "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ada,,100\n")
                       .list) == "1>; 2>");
  CHECK(Download(files, true, "id,name\n1,Ada\n").missing() == "1=Ada");
  CHECK_THROWS_WITH_AS(Download(files, true,
                                "Identifier,Full name,Squadra,Status,Grade,Maximum Grade\n"
                                "Participant 1,Ada,Blue,Submitted,,100\n"),
                       doctest::Contains("the column 'Squadra' seems to hold the groups"),
                       UsageError);
}

TEST_CASE("a participant may have changed their name, and a known column its place") {
  const Download download(
      moodle_folders({"Ada_1", "Bob_2", "Cy_3"}), true,
      "Maximum grade,Status,Full name,Identifier,Grade\n10,x,Ada,Participant 1,\n"
      "10,x,Bob,Participant 2,\n10,x,Dee,Participant 3,\n");
  CHECK(recipients(download.list) == "1>1; 2>2; 3>3");
  CHECK(intake::read_roster(*download.roster).grade_column == 4);
  CHECK(intake::read_roster(*download.roster).maximum_column == 0);
}

TEST_CASE("a foreign worksheet may have a title, and a note below its heading") {
  const Download download(moodle_folders({"Ada_1"}), true,
                          "Harjoitus,,,,\nTunniste,Nimi,Tila,Arvosana,Maksimi\nhuom,,,,\n"
                          "Osallistuja 1,Ada,x,,10.00\nOsallistuja 2,Bob,x,,10.00\n");
  CHECK(recipients(download.list) == "1>1");
  CHECK(intake::read_roster(*download.roster).headings.at(0) == "Tunniste");
}

TEST_CASE("a list with numbered logins is no worksheet") {
  CHECK(Download(named({"student01/k.cu"}), true,
                 "id,name,grade,term\nstudent01,Ada,1,x\nstudent02,Bob,2,y\n")
            .missing() == "student02=Bob");
}

TEST_CASE("a second roster leaves nothing of the first") {
  const std::string heading = "Identifier,Full name,Status,Group,Grade,Maximum Grade,submitted\n";
  const std::vector<std::string> rosters{
      heading + "Participant 1,Ada,Draft (not submitted) - 2 days late,Red,,100,2026-03-02 09:15\n",
      "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ada Example,,100\n",
      "id,name,email,team,submitted\n1,Ada,a@x.edu,Red,2026-03-02 09:15Z\n2,Bob,,Red,02/03/2026\n",
      "Student,ID,Section\nAda,101,S\nDee,104,S\n", "id\n9\n"};
  const std::string metadata =
      "submission_7:\n  :submitters:\n  - :name: A\n    :email: a@x.edu\n"
      "  :created_at: 2026-03-01 09:15:00 Z\n";
  for (const Files& files :
       {named({"red/k.cu", "ada/k.cu"}), named({"red_LATE_101_5001_k.cu"}),
        named({"Red_4_assignsubmission_file/k.cu", "Ada_1_assignsubmission_file/k.cu", "bob/k.cu"}),
        Files{{"submission_metadata.yml", metadata}, {"submission_7/k.cu", ""}}}) {
    for (const std::string& second : rosters) {
      const Download fresh(files, true, second);
      for (const std::string& first : rosters) {
        intake::ClassList list = Download(files, true, first).list;
        list.platform = intake::Platform::Folders;
        apply_roster(intake::read_roster(*fresh.roster), list);
        CHECK(facts_of(list) == facts_of(fresh.list));
      }
    }
  }
}

TEST_CASE("hand-ins from the first release's gradebooks take a new roster too") {
  const auto after = [](const std::string& roster, intake::ClassList list) {
    const Folder folder(Files{{"roster.csv", roster}});
    apply_roster(intake::read_roster(folder.path() / "roster.csv"), list);
    return list;
  };
  const intake::HandIn team{.id = "red",
                            .name = "Red",
                            .members = {{"1", "Ada"}, {"2", "Bob"}},
                            .submitted_at = 5,
                            .fields = {{"unread_time", "x"}}};
  const std::string roster = "id,name,team,submitted\n3,Cy,Red,2026-03-04 21:30\n";
  CHECK(facts_of(after(roster, {.hand_ins = {team}})) ==
        facts_of(Download(named({"red/k.cu"}), true, roster).list));

  // The first is the team Red, which was taken for participant 1.
  const intake::ClassList moodle =
      after("Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Ada,Blue,,100\n",
            {intake::Platform::Moodle,
             {{.id = "1", .name = "Ada", .members = {{"1", "Ada"}}, .fields = {{"moodle", "1"}}},
              {.id = "2", .name = "Blue", .flagged_late = true, .fields = {{"moodle", "7 8"}}}}});
  CHECK(recipients(moodle) == "1>; 2>1");
  CHECK_FALSE(moodle.hand_ins[1].flagged_late);
}

}  // TEST_SUITE("enrolment")
